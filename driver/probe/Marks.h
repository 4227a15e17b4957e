#pragma once

// The probe writes copies of faulty kernels, which users keep in their checkouts. These texts tell
// such a copy from the project's own code, so that a later run does not report its bug again.

#include "llvm/ADT/StringRef.h"

namespace widthlint::probing {

inline constexpr llvm::StringLiteral kCopyExtension = ".cu";

/// A bundle has `3-original.cu` and `3-repaired.cu`, and each defines this kernel.
inline constexpr llvm::StringLiteral kOriginalSide = "original";
inline constexpr llvm::StringLiteral kRepairedSide = "repaired";
inline constexpr llvm::StringLiteral kPackKernel = "widthlint_pack";

/// A standalone test is `test_3_scale_17.cu`. Its first lines have the heading and the macro.
inline constexpr llvm::StringLiteral kTestPrefix = "test_";
inline constexpr llvm::StringLiteral kTestHeading = "// A regression test for ";
inline constexpr llvm::StringLiteral kRepairedMacro = "WIDTHLINT_REPAIRED";

}  // namespace widthlint::probing
