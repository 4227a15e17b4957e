#pragma once

// Writes the casts of a repair.

#include <set>

#include "checks/frontend/triton/Origins.h"
#include "checks/model/Finding.h"

namespace widthlint::triton {

/// Whether a cast can make the value that is computed there 64-bit.
bool canCast(const Place& place);

/// The edits that make the `widened` values 64-bit, and give the `narrowed` expressions their
/// types. Nothing if a file has no name for `triton.language`.
std::optional<std::vector<Edit>> castsFor(const std::set<OriginId>& widened,
                                          const std::vector<std::pair<Place, IntType>>& narrowed,
                                          const Origins& origins);

}  // namespace widthlint::triton
