#pragma once

#include <span>

#include "checks/frontend/triton/Origins.h"
#include "checks/model/Finding.h"

namespace widthlint::triton {

/// Where Triton's compiler insists on a width, beyond what a program's operations show.
struct WidthRules {
  /// Pairs that must have one type: both arms of a run-time branch, or a loop's start and step.
  std::vector<std::pair<ValueId, ValueId>> same;
  /// Pairs in which the second takes its type from the first, as a counter does from its bound.
  std::vector<std::pair<ValueId, ValueId>> follows;
  /// Values that must stay 32-bit, such as the offsets of a block pointer.
  std::vector<ValueId> pinned;
};

/// Edits that compute the `narrow` values in 64 bits. A chain is widened at its root, the program
/// id or loaded index, unless that breaks one of the `rules`; then the cast goes where it wraps.
std::optional<Fix> repair(const Program& program, std::span<const ValueId> narrow,
                          const WidthRules& rules, const Origins& origins);

}  // namespace widthlint::triton
