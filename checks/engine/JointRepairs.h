#pragma once

// A repair is complete or it is none: widening one term of an address, or an allocation without its
// index, hides the rest. This picks the chains that are repaired together.

#include <functional>
#include <span>

#include "checks/model/Candidate.h"

namespace widthlint {

/// Edits for all these chains at once, so that none is needless given the others.
using Repairer = std::function<Repair(std::span<const NarrowChain>)>;

/// Gives each fault the fix of its finding, or the reason why there is none.
void repairFaults(std::span<Candidate* const> faults, const Repairer& repairer);

}  // namespace widthlint
