#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// `path`, taken from `folder` unless it is absolute, without `.` and `..` steps.
std::string joinPath(llvm::StringRef folder, llvm::StringRef path);

/// Whether `path` is `folder` or lies below it.
bool isWithin(llvm::StringRef path, llvm::StringRef folder);

/// How many leading steps two paths have in common.
unsigned sharedSteps(llvm::StringRef first, llvm::StringRef second);

}  // namespace widthlint
