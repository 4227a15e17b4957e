#pragma once

#include "checks/model/Chain.h"

namespace widthlint {

/// For a grid size or a bound that wraps: the variables that run up to it, such as `blockIdx.x *
/// blockDim.x + threadIdx.x`. They leave their types as soon as it is repaired.
std::vector<ValueId> positionsUnder(const Program& program, const Sink& sink,
                                    const Witness& witness);

}  // namespace widthlint
