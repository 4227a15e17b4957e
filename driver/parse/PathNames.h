#pragma once

#include "driver/report/Paths.h"

namespace widthlint {

/// `path`, taken from `folder` unless it is absolute, without `.` and `..` steps.
inline std::string joinPath(llvm::StringRef folder, llvm::StringRef path) {
  return absolutePath(path, folder);
}

/// How many leading steps two paths have in common.
unsigned sharedSteps(llvm::StringRef first, llvm::StringRef second);

}  // namespace widthlint
