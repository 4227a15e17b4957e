#include "checks/config/UnsavedFiles.h"

#include "checks/config/Confinement.h"
#include "checks/config/SourceTree.h"

namespace widthlint {
namespace {

namespace vfs = llvm::vfs;

std::map<llvm::sys::fs::UniqueID, std::string>& unsavedTexts() {
  static std::map<llvm::sys::fs::UniqueID, std::string> texts;
  return texts;
}

class Overlay : public vfs::ProxyFileSystem {
 public:
  Overlay() : ProxyFileSystem(&SourceTree::current()) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    llvm::ErrorOr<vfs::Status> real = ProxyFileSystem::status(path);
    // A compiler may pass through any folder on its way to a trusted file.
    if (real && !real->isDirectory() && !isTrusted(path.str()))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    const auto text = real ? unsavedTexts().find(real->getUniqueID()) : unsavedTexts().end();
    if (text == unsavedTexts().end()) return real;
    return vfs::Status::copyWithNewSize(*real, text->second.size());
  }

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const llvm::ErrorOr<vfs::Status> found = status(path);
    if (!found) return found.getError();
    const auto text = unsavedTexts().find(found->getUniqueID());
    if (text == unsavedTexts().end()) return ProxyFileSystem::openFileForRead(path);
    return fileInMemory(*found, text->second);
  }
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> sourceFileSystem() {
  if (unsavedTexts().empty() && !areSourcesConfined()) return &SourceTree::current();
  return llvm::makeIntrusiveRefCnt<Overlay>();
}

bool isSourceFile(const llvm::Twine& path) {
  const auto status = sourceFileSystem()->status(path);
  return status && status->isRegularFile();
}

bool isSourceFolder(const llvm::Twine& path) {
  const auto status = sourceFileSystem()->status(path);
  return status && status->isDirectory();
}

UnsavedFiles::UnsavedFiles(const std::map<std::string, std::string>& texts) {
  for (const auto& [path, text] : texts)
    if (llvm::sys::fs::UniqueID id; !llvm::sys::fs::getUniqueID(path, id))
      unsavedTexts()[id] = text;
}

UnsavedFiles::~UnsavedFiles() { unsavedTexts().clear(); }

}  // namespace widthlint
