#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace widthlint {

/// The paths in a folder on the disk whose names start with `prefix`, sorted.
inline std::vector<std::string> entriesOf(const std::string& folder, llvm::StringRef prefix) {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (llvm::sys::path::filename(entry->path()).starts_with(prefix))
      paths.push_back(entry->path());
  std::ranges::sort(paths);
  return paths;
}

}  // namespace widthlint
