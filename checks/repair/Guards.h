#pragma once

// Where a check of sizes can go in C or C++ host code, what is in scope there, and how the project
// writes such a check.

#include "checks/model/Checkpoint.h"
#include "checks/repair/Source.h"

namespace widthlint::repair {

Checkpoints checkpointsIn(const Source& source);

}  // namespace widthlint::repair
