#pragma once

#include <map>

#include "llvm/Support/VirtualFileSystem.h"

namespace widthlint {

/// The `SourceTree` in use, with the living `UnsavedFiles` and without what is not trusted. All
/// source text is read here.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFileSystem();
bool isSourceFile(const llvm::Twine& path);
bool isSourceFolder(const llvm::Twine& path);

/// While it lives, this process and those it forks read these texts in place of the files of the
/// same absolute paths, under whatever name they reach them. Only one may live at a time.
class UnsavedFiles {
 public:
  explicit UnsavedFiles(const std::map<std::string, std::string>& texts);
  UnsavedFiles(const UnsavedFiles&) = delete;
  UnsavedFiles& operator=(const UnsavedFiles&) = delete;
  ~UnsavedFiles();
};

}  // namespace widthlint
