#pragma once

// In a 32-bit sum, wraps cancel: `threadIdx.x - 1` wraps, but `row * cols + (threadIdx.x - 1)` is
// right. In a 64-bit sum they do not, so each operand of a widened sum must be right by itself.

#include "checks/repair/Plan.h"

namespace widthlint::repair {

/// How the narrow arithmetic around an operand was read.
struct Reading {
  /// So a size that was truncated to a negative `int` still came out right.
  bool isUnsigned = false;
  bool isDifference = false;  ///< So two sizes that were both truncated still did.
  bool isMask = false;        ///< So `~3u` cleared only the low bits.
  bool isFactor = false;
};

/// Makes an operand that stays narrow give the number that it stands for.
void makeExact(const clang::Expr* operand, Reading reading, Plan& plan);

/// The same for a value that a widened declaration is given.
void adaptDefinition(const clang::ValueDecl* declaration, const clang::Expr* value, Plan& plan);

}  // namespace widthlint::repair
