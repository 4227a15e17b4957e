#pragma once

// Where a check of sizes can go in the Python that launches a kernel, and what is in scope there.

#include "checks/frontend/triton/Origins.h"
#include "checks/model/Checkpoint.h"

namespace widthlint::triton {

Checkpoints checkpointsIn(const Origins& origins);

}  // namespace widthlint::triton
