#pragma once

#include "checks/analysis/Ranges.h"

namespace widthlint {

/// Most proofs and witnesses take a few steps, and a failing attempt takes all that it may. So a
/// quick attempt at both comes before a thorough one at either. An ordered scale of effort.
enum class Attempt { Quick, Thorough };

/// Shows that `term` cannot lie in `window`, which is open on one side, by symbolic bounds:
/// `row < rows`, `col < cols` and `rows * cols <= M` give `row * cols + col < M`.
/// False means only that no proof was found. `ranges` is left as it was.
bool provesOutside(const Problem& problem, Ranges& ranges, TermId term, Interval window,
                   Attempt attempt = Attempt::Thorough);

}  // namespace widthlint
