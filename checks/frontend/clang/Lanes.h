#pragma once

#include "checks/model/Builder.h"

namespace widthlint {

/// What `value` is in some thread of the block that has also come this far, as a shuffle gives it.
/// None if the value is too large to be computed again.
ValueId inAnotherLane(Builder& builder, ValueId value);

}  // namespace widthlint
