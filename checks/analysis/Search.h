#pragma once

#include <functional>

#include "checks/analysis/Ranges.h"

namespace widthlint {

/// Fixes the inputs one by one, smallest sizes first, until `accept` takes the result. `accept`
/// reads the inputs from `ranges`, which is left as it was. The effort is bounded and repeatable.
bool searchInputs(const Problem& problem, Ranges& ranges, const std::function<bool()>& accept,
                  size_t mostWork);

}  // namespace widthlint
