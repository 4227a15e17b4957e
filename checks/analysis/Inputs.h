#pragma once

#include "checks/model/Program.h"

namespace widthlint {

/// Whether `root` is computed from an input of one of these kinds.
bool usesInput(const Program& program, ValueId root, std::initializer_list<InputKind> kinds);

/// Whether the value has 64 bits only because a type that could not be resolved is taken to.
bool isWideByGuess(const Program& program, ValueId id);

/// Whether the subject is computed from something whose value the analysis could only guess.
bool restsOnGuesses(const Program& program, ValueId subject);

}  // namespace widthlint
