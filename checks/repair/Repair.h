#pragma once

// Writes the fix for a C or C++ finding: the declarations and casts that make its index arithmetic
// 64-bit. For `int offset = row * cols`, a wider `offset` is not enough, since the product wraps
// first; an operand needs a cast as well.
//
// A wider variable also changes its other uses, such as an overloaded call or an unsigned
// comparison. Uses.h keeps those as they were. Several plans are tried (Plan.h), and the safest
// with the fewest casts wins.

#include <span>

#include "checks/model/Candidate.h"
#include "checks/repair/Source.h"

namespace widthlint::repair {

/// The edits that make every step of these chains 64-bit, and that keep every other use of their
/// values as it was. There are none if a step cannot be changed, since widening the others would
/// only move the fault.
Repair widenChains(const Source& source, std::span<const NarrowChain> chains);

}  // namespace widthlint::repair
