#pragma once

// A library's sum or scan is an input of any size, which is cut to the type of its accumulator.

#include "checks/model/Program.h"

namespace widthlint {

/// The name of that input. No variable can have it.
inline constexpr const char* kTotalName = "the total";

/// Whether `id` is where a total is cut.
inline bool cutsTotal(const Program& program, ValueId id) {
  return program.isCut(id) && program[program[id].operands[0]].name == kTotalName;
}

}  // namespace widthlint
