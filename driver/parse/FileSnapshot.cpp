#include "driver/parse/FileSnapshot.h"

#include "checks/config/SourceTree.h"
#include "checks/config/UnsavedFiles.h"

namespace widthlint {
namespace {

/// Room for the headers of a large project and its libraries. Further files are read each time.
constexpr size_t kMostBytes = 32 << 20;

}  // namespace

FileSnapshot::FileSnapshot() : ProxyFileSystem(sourceFileSystem()) {}

llvm::ErrorOr<llvm::vfs::Status> FileSnapshot::status(const llvm::Twine& path) {
  const std::string name = path.str();
  if (const auto known = statuses_.find(name); known != statuses_.end()) return known->second;
  return statuses_.try_emplace(name, ProxyFileSystem::status(name)).first->second;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> FileSnapshot::openFileForRead(
    const llvm::Twine& path) {
  const llvm::ErrorOr<llvm::vfs::Status> found = status(path);
  if (!found) return found.getError();
  std::unique_ptr<llvm::MemoryBuffer>& text = texts_[path.str()];
  if (!text) {
    if (bytes_ + found->getSize() > kMostBytes) return ProxyFileSystem::openFileForRead(path);
    // Not mapped: an editor may truncate the file.
    auto read = getUnderlyingFS().getBufferForFile(
        path, /*FileSize=*/-1, /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
    if (!read) return read.getError();
    text = std::move(*read);
    bytes_ += text->getBufferSize();
  }
  return fileInMemory(llvm::vfs::Status::copyWithNewSize(*found, text->getBufferSize()),
                      text->getBuffer());
}

}  // namespace widthlint
