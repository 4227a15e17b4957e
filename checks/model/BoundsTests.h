#pragma once

#include <span>

#include "checks/model/Program.h"

namespace widthlint {

/// Adds a sink for each side of every comparison that tests a coordinate on the way to an access.
void addBoundsTests(Program& program, std::span<const LaunchId> launchOfGuard);

}  // namespace widthlint
