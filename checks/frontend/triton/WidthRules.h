#pragma once

#include "checks/frontend/triton/Origins.h"
#include "checks/model/Program.h"
#include "llvm/ADT/DenseSet.h"

namespace widthlint::triton {

/// A use that needs a value in the type that it has: the offsets of a block pointer, a bitcast.
struct Pin {
  ValueId value = kNoValue;
  Place operand;  ///< Where a cast can give it that type back, if anywhere.
};

/// Where Triton's compiler insists on a width, beyond what a program's operations show.
struct WidthRules {
  /// Pairs that must have one type: both arms of a run-time branch, or a loop's start and step.
  std::vector<std::pair<ValueId, ValueId>> same;
  /// Pairs in which the second takes its type from the first, as a counter does from its bound.
  std::vector<std::pair<ValueId, ValueId>> follows;
  std::vector<Pin> pins;
  /// The statements of kernels that were read. Compile-time constants switched the others off.
  llvm::DenseSet<const Node*> executed;
};

/// Whether the function of `triton.language` takes integers of any width for the same numbers. Any
/// other is taken to need the type that it gets.
bool takesAnyWidth(std::string_view name);

}  // namespace widthlint::triton
