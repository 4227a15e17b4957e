#include "checks/config/UnsavedFiles.h"

#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {
namespace {

namespace vfs = llvm::vfs;

std::map<llvm::sys::fs::UniqueID, std::string>& unsavedTexts() {
  static std::map<llvm::sys::fs::UniqueID, std::string> texts;
  return texts;
}

class UnsavedFile : public vfs::File {
 public:
  explicit UnsavedFile(vfs::Status status) : status_(std::move(status)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(unsavedTexts()[status_.getUniqueID()], name);
  }
  std::error_code close() override { return {}; }

 private:
  vfs::Status status_;
};

class Overlay : public vfs::ProxyFileSystem {
 public:
  Overlay() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    llvm::ErrorOr<vfs::Status> real = ProxyFileSystem::status(path);
    const auto text = real ? unsavedTexts().find(real->getUniqueID()) : unsavedTexts().end();
    if (text == unsavedTexts().end()) return real;
    return vfs::Status::copyWithNewSize(*real, text->second.size());
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const llvm::ErrorOr<vfs::Status> found = status(path);
    if (!found || !unsavedTexts().contains(found->getUniqueID()))
      return ProxyFileSystem::openFileForRead(path);
    return std::make_unique<UnsavedFile>(*found);
  }
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> sourceFileSystem() {
  if (unsavedTexts().empty()) return vfs::getRealFileSystem();
  return llvm::makeIntrusiveRefCnt<Overlay>();
}

UnsavedFiles::UnsavedFiles(const std::map<std::string, std::string>& texts) {
  for (const auto& [path, text] : texts)
    if (llvm::sys::fs::UniqueID id; !llvm::sys::fs::getUniqueID(path, id))
      unsavedTexts()[id] = text;
}

UnsavedFiles::~UnsavedFiles() { unsavedTexts().clear(); }

}  // namespace widthlint
