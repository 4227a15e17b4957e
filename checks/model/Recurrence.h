#pragma once

#include <set>

#include "checks/model/Builder.h"

namespace widthlint {

/// A variable that a loop changes. `placeholder` stands for it at the top of an iteration.
struct LoopVariable {
  ValueId start = kNoValue;
  ValueId placeholder = kNoValue;
  ValueId next = kNoValue;
};

/// What the placeholder is: a counter where the step can be read off, else an unknown value.
/// `changing` holds the placeholders of every variable that the loop changes.
Value solveRecurrence(Builder& builder, const LoopVariable& variable, ValueId iteration,
                      const std::set<ValueId>& changing);

/// `follower` in terms of `leader`, if it starts as a copy of it and is made one again after each
/// step, as in `for (int i = cursor; cursor < n; cursor += step, i = cursor)`.
std::optional<Value> solveAsCopy(Builder& builder, const LoopVariable& follower,
                                 const LoopVariable& leader);

}  // namespace widthlint
