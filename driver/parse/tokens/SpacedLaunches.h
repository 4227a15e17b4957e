#pragma once

#include "driver/parse/tokens/Outline.h"

namespace widthlint {

/// Joins the brackets of `kernel << <grid, block>> > (x)` into those of a launch.
void joinSpacedLaunches(Tokens& tokens);

}  // namespace widthlint
