#pragma once

// Source that is compiled apart from its host shows none of the host's guards, and not even which
// of its integers are sizes. Most of what can wrap in it with free inputs is bounded by the host: a
// tile's side in 16 bits, a padding, a count of groups. docs/languages.md has the measurements.

#include <span>

#include "checks/engine/Samples.h"
#include "checks/model/Candidate.h"

namespace widthlint {

/// Gives a reason for doubt to each fault in such a program that is no product of a buffer's axes.
/// The products are left to the `sample`.
void doubtWithoutHost(const Program& program, const Sample& sample, std::span<Candidate> faults);

}  // namespace widthlint
