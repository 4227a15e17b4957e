#pragma once

// Repeats a computation on other inputs, such as those of another lane.

#include <span>

#include "checks/model/Builder.h"

namespace widthlint {

/// A copy of `id` with `replacementOf(operand)` for each operand; `id` itself if none changes.
template <typename Replacement>
ValueId withOperands(Builder& builder, ValueId id, Replacement replacementOf) {
  std::array<ValueId, 3> operands = builder[id].operands;
  for (ValueId& operand : std::span(operands).first(operandCount(builder[id].op)))
    operand = replacementOf(operand);
  if (operands == builder[id].operands) return id;
  Value copy = builder[id];
  copy.operands = operands;
  return builder.add(std::move(copy));
}

}  // namespace widthlint
