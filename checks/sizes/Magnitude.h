#pragma once

#include "checks/model/Program.h"
#include "checks/sizes/Names.h"

namespace widthlint {

constexpr int kBitsOfTwoDimensions = 20;

/// A guess at how many bits `root` takes on an ordinary input: of two offsets, the larger wraps
/// first.
int typicalBits(const Program& program, ValueId root, NameTable& names);

}  // namespace widthlint
