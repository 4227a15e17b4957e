#pragma once

#include "checks/analysis/Names.h"
#include "checks/model/Program.h"

namespace widthlint {

/// A guess at how many bits `root` takes on an ordinary input. It only ranks the steps of one
/// finding: of two offsets, the larger wraps first.
int typicalBits(const Program& program, ValueId root, NameTable& names);

}  // namespace widthlint
