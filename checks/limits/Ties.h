#pragma once

// The code takes `q`, `k` and `v` apart, but a caller who doubles the sequence doubles all three.
// This finds the sizes that go together in a valid call, whether or not the code checks it.

#include "checks/limits/Layouts.h"

namespace widthlint::limits {

/// `size` is `value + offset`. For a table, that is the most of its entries.
struct Tie {
  ValueId size = kNoValue;
  ValueId value = kNoValue;
  Int offset = 0;
};

/// The strongest first: what a guard requires, what an access needs to stay in bounds, the same
/// axis of a tensor that looks alike, and other lengths of a sequence.
std::vector<Tie> tiesOf(Layout& layout);

}  // namespace widthlint::limits
