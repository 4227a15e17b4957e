#pragma once

// A signed stride is negative for a reversed view, as in DLPack or BLAS. `blockIdx.x * stride` is
// unsigned, so it then points 2^32 elements too far, at any size and whatever limit the host has
// checked. Few callers pass such views, so it is an exception.

#include "checks/model/Program.h"

namespace widthlint {

/// Repeats each access whose unsigned 32-bit offset uses such a stride, with the stride negated.
Program withNegativeStrides(Program program);

}  // namespace widthlint
