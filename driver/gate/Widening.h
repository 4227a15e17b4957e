#pragma once

// Whoever wrote a cast to 64 bits expected large values there. That is better evidence than any
// model of sizes, so a gate holds a change to it.

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// Whether `after` is the code `before` with a wide type, a cast or a literal's suffix taken out or
/// made narrow. Both have a space after each token. A type that only the project knows may be wide:
/// the analysis shows whether the value can now wrap.
bool dropsWidening(llvm::StringRef before, llvm::StringRef after);

/// Whether `step`, a piece of source, names a value at the place where the two differ. Other
/// arithmetic on the same line is as it was.
bool isAtDifference(llvm::StringRef step, llvm::StringRef before, llvm::StringRef after);

}  // namespace widthlint
