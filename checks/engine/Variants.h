#pragma once

// A dispatch expands one kernel for dozens of types and switches, and most of its sinks come out
// the same each time. Those are asked about once, under the conditions of all their variants.

#include "checks/model/Program.h"

namespace widthlint {

/// Of the open sinks that differ only in the host's way to them, leaves one open.
void mergeVariants(Program& program, const OriginTable& origins);

}  // namespace widthlint
