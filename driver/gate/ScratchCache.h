#pragma once

#include "driver/project/AnalyzeProject.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {

/// A gate and a repair analyze the same files several times, so they need a cache even under
/// `--no-cache`. Gives a project without one a temporary cache, which lasts as long as this does.
class ScratchCache {
 public:
  explicit ScratchCache(ProjectOptions& project) {
    llvm::SmallString<256> folder;
    if (project.cacheFolder || llvm::sys::fs::createUniqueDirectory("widthlint", folder)) return;
    project.cacheFolder = folder_.emplace(folder.str());
  }
  ScratchCache(const ScratchCache&) = delete;
  ScratchCache& operator=(const ScratchCache&) = delete;
  ~ScratchCache() {
    if (folder_) std::ignore = llvm::sys::fs::remove_directories(*folder_);
  }

 private:
  std::optional<std::string> folder_;
};

}  // namespace widthlint
