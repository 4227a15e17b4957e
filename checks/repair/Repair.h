#pragma once

#include <span>

#include "checks/model/Candidate.h"
#include "checks/repair/Source.h"

namespace widthlint::repair {

/// The edits that make every step of these chains 64-bit, and that keep every other use of their
/// values as it was. There are none if a step cannot be changed, since widening the others would
/// only move the fault.
Repair widenChains(const Source& source, std::span<const NarrowChain> chains);

}  // namespace widthlint::repair
