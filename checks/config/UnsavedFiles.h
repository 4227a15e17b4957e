#pragma once

#include <map>

#include "llvm/Support/VirtualFileSystem.h"

namespace widthlint {

/// The disk, except for the files of the living `UnsavedFiles`. All source text is read here.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFileSystem();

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
