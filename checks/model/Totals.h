#pragma once

// A library's sum or scan is an input of any size, which is truncated to the type of its
// accumulator.

#include "checks/model/Program.h"

namespace widthlint {

/// The name of that input. No variable can have it.
inline constexpr const char* kTotalName = "the total";

/// Whether `id` is where a total is truncated.
inline bool truncatesTotal(const Program& program, ValueId id) {
  return program.isTruncation(id) && program[program[id].operands[0]].name == kTotalName;
}

}  // namespace widthlint
