#pragma once

// What git tracks is part of a project, whatever .gitignore says of it and wherever it lies.

#include <string>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// Whether the checkout at `top`, or the revision in use, has a file at or under the absolute path.
/// False if `top` is no checkout. A process asks git once for each.
bool isTracked(const std::string& top, llvm::StringRef path);

/// For a process that outlives changes to the index.
void forgetTrackedFiles();

}  // namespace widthlint
