#pragma once

#include "checks/analysis/Bounds.h"
#include "checks/sizes/Names.h"

namespace widthlint {

/// Why real inputs keep a limit, although nothing in the code enforces it: a `Limit::cause`.
enum LimitCause : unsigned { ByName, ByType, ByMemory, BySharedMemory, ByBlocks, ByGuess };

/// The most that an input usually is, by its own name and kind alone.
Int typicalBoundOf(const Value& input, NameTable& names);

/// For each tensor of which the problem has several dimensions, their product. Inputs named
/// `t.size(0)` and `t.size(1)`, or `t.dims[0]` and `t.dims[1]`, belong to one tensor.
std::vector<TermId> addElementCounts(Problem& problem, NameTable& names);

std::vector<Limit> typicalLimits(const Problem& problem, const Ranges& ranges, NameTable& names,
                                 Int largestBuffer);

/// Further limits for a subject that stays within one thread block's tile, as far as `ranges` tell.
std::vector<Limit> limitsOfTile(const Problem& problem, const Ranges& ranges);

/// Limits for the loops that no test on a counter ends.
std::vector<Limit> limitsOfOpenLoops(const Problem& problem);

/// Why an input that passes this limit is implausible.
Reason explain(const Limit& limit, const Program& program);

}  // namespace widthlint
