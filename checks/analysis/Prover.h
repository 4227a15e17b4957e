#pragma once

#include "checks/analysis/Ranges.h"

namespace widthlint {

/// Shows that `term` cannot lie in `window`, which is open on one side, by symbolic bounds:
/// `row < rows`, `col < cols` and `rows * cols <= M` give `row * cols + col < M`.
/// False means only that no proof was found. `ranges` is left as it was.
bool provesOutside(const Problem& problem, Ranges& ranges, TermId term, Interval window);

}  // namespace widthlint
