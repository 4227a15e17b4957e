#pragma once

// A launch's compile-time constants switch parts of a kernel off, and another launch switches them
// on. A repair has no values for those parts, so it goes by their text.

#include <set>

#include "checks/frontend/triton/WidthRules.h"

namespace widthlint::triton {

/// The first node, in the statements of `function` that were not read, that may need one of the
/// `wide` variables to stay as it is. Null if there is none.
const Node* unreadUseOf(std::set<std::string_view> wide, const Node& function,
                        const WidthRules& rules);

}  // namespace widthlint::triton
