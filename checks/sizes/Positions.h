#pragma once

// Some inputs say where a block works, and not how much there is to do: the entry of a table of
// chunks, or an offset that is added to a block's index. In a valid call they stay on the axis
// that the kernel tests them against, so they cannot be grown past its end.

#include "checks/sizes/Roles.h"

namespace widthlint {

/// Whether `grown` is such an input, and these sizes take it further than its axis can reach.
bool passesEndOfAxis(const Roles& roles, const std::map<ValueId, Int>& sizes, ValueId grown);

}  // namespace widthlint
