#pragma once

// A kernel that is compiled at run time may get its thread's number from a macro that no file
// includes. An undeclared constant passes for a small tile size, but one that is tested against a
// size, in a kernel that reads no block index, is that number.

#include "checks/model/Program.h"

namespace widthlint {

void markHiddenPositions(Program& program);

}  // namespace widthlint
