#pragma once

// The memory that a failing call needs at least. Levels and the order of a report rest on it.

#include "checks/sizes/Call.h"

namespace widthlint {

/// Where a call fails.
struct FailingStep {
  const Sink& sink;
  ValueId wrapped = kNoValue;  ///< None for a limit that is passed.
  Int intended = 0;            ///< The sink's value.
};

/// In bytes, and no less than `least`.
Int priceOf(Call& call, const FailingStep& step, llvm::ArrayRef<ValueId> grown, Int least = 0);

}  // namespace widthlint
