#pragma once

// Metal is C++ with address spaces, and with attributes that only Apple's Clang knows.

#include "driver/parse/tokens/Edits.h"

namespace widthlint {

/// Turns those into plain C++, with the marks of checks/frontend/clang/Marks.h for what matters.
void rewriteMetal(const Outline& code, Edits& edits);

/// `1.0h` and `1.0bf` become `1.0`.
void dropHalfSuffixes(Tokens& tokens, clang::Preprocessor& preprocessor);

}  // namespace widthlint
