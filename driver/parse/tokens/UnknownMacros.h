#pragma once

#include "driver/parse/tokens/Edits.h"
#include "driver/parse/tokens/Head.h"

namespace widthlint {

/// Handles the undeclared identifier at `at` where it can only be a macro from a missing header:
/// a specifier, a declaration, or a statement with a body. False where it may be an ordinary type
/// or value, or a call of one.
bool repairMacro(const Outline& code, const std::vector<Head>& heads, Outline::Index at,
                 Edits& edits);

}  // namespace widthlint
