#pragma once

// Upper limits on the terms of one question: those that the user states as facts, and those that
// every ordinary call keeps, whichever size it grows.

#include "checks/analysis/Bounds.h"
#include "checks/sizes/Roles.h"

namespace widthlint {

/// Four times what the largest devices give a block.
constexpr Int kMostSharedBytes = powerOfTwo(20);

std::vector<Limit> assumedLimits(const Bounds::Query& query, Problem& problem, NameTable& names);

std::vector<Limit> ordinaryLimits(const Bounds::Query& query, const Problem& problem,
                                  const Ranges& ranges, const Roles& roles, NameTable& names,
                                  Int largestBuffer);

/// Why an input that passes this limit is not ordinary.
Reason explain(const Limit& limit, const Program& program);

}  // namespace widthlint
