#pragma once

#include "checks/sizes/Roles.h"

namespace widthlint {

/// What in the shape of the code makes a wrap implausible, whatever its witness.
std::vector<Reason> doubtsAboutShape(const Program& program, const Sink& sink, ValueId subject,
                                     const Roles& roles, NameTable& names);

/// Whether a value that leaves the visible code is a size, as far as names and sources tell.
bool leavesAsSize(const Program& program, const Sink& sink, ValueId subject, NameTable& names);

}  // namespace widthlint
