#pragma once

// A program follows one thread, but a shuffle gives it the value of another.

#include "checks/model/Builder.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

/// What `value` is in some thread of the block that has also come this far, as a shuffle gives it.
/// None if the value is too large to be computed again. `differs` picks the inputs that each lane
/// has for itself.
ValueId inAnotherLane(Builder& builder, ValueId value, llvm::function_ref<bool(ValueId)> differs);

}  // namespace widthlint
