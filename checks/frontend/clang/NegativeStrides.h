#pragma once

// The strides in a descriptor such as DLPack's are signed, and a reversed view makes one negative.
// `blockIdx.x * stride` is unsigned, so it then points 2^32 elements too far, at any size and
// whatever limit the host has checked. Few callers pass such views, so it is an exception.

#include "checks/model/Program.h"

namespace widthlint {

/// Repeats each access that has such a product, with the stride negated.
Program withNegativeStrides(Program program);

}  // namespace widthlint
