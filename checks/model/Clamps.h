#pragma once

// An unsigned difference is assumed not to be negative. Code that clamps one, as in
// `clamp(9u + a - b, 4u, 9u)`, also works when it is. There it is read as the machine reads it, or
// the assumption would rule out valid sizes.

#include "checks/model/Builder.h"

namespace widthlint {

/// What to add in place of `value`, if that completes such a clamp.
std::optional<ValueId> clampOfDifference(Builder& builder, const Value& value);

}  // namespace widthlint
