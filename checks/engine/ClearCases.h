#pragma once

// Some source hides most of what limits its integers. A Metal kernel shows none of its host's
// guards, and not even which of its parameters are sizes. Most of what can then wrap is harmless: a
// tile's side in 16 bits, an offset into weights, a table of partial results.
//
// So a fault in such source needs evidence that its size is the one that grows with the input.
// `out[row * cols + col] = ...` with `row` from the grid is a *clear case*: an output has a row for
// each block. docs/languages.md lists the others, and has the measurements.

#include "checks/model/Candidate.h"
#include "checks/rules/Rule.h"
#include "checks/sizes/Names.h"

namespace widthlint {

/// Adds a reason for doubt if the fault is no clear case, or if the sample of its source falls
/// short. It does nothing for source that needs no sample (Samples.h).
void doubtUnlessClear(Candidate& candidate, const Fault& fault, NameTable& names,
                      Int largestBuffer);

}  // namespace widthlint
