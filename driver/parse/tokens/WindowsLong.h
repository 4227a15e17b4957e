#pragma once

// On Windows `long` has 32 bits. The headers at hand are those of this machine, where `int64_t`
// and `size_t` are made of it, so the target cannot simply be switched. The project's own tokens
// are respelled instead: `long` as `int`, `1L` as `1`, and `LONG_MAX` as `INT_MAX`.

#include "driver/parse/tokens/Outline.h"

namespace clang {
class Preprocessor;
}

namespace widthlint {

void narrowLong(Tokens& tokens, clang::Preprocessor& preprocessor);

}  // namespace widthlint
