#pragma once

#include "checks/analysis/Names.h"
#include "checks/analysis/Ranges.h"

namespace widthlint {

/// A limit that real inputs keep, although nothing in the code enforces it.
struct TypicalLimit {
  enum class Cause { Name, NearLimit, Memory, SharedMemory, Blocks, Unfollowed };

  TermId term = 0;
  Int most = 0;
  Cause cause = Cause::Name;
  ValueId value = kNoValue;  ///< What is limited, if it has a name.
};

/// The most that an input usually is, by its own name and kind alone.
Int typicalBoundOf(const Value& input, NameTable& names);

/// For each tensor of which the problem has several dimensions, their product. Inputs named
/// `t.size(0)` and `t.size(1)`, or `t.dims[0]` and `t.dims[1]`, belong to one tensor.
std::vector<TermId> addElementCounts(Problem& problem, NameTable& names);

std::vector<TypicalLimit> typicalLimits(const Problem& problem, const Ranges& ranges,
                                        NameTable& names, Int largestBuffer);

/// Further limits for a subject that stays within one thread block's tile, as far as `ranges` tell.
std::vector<TypicalLimit> limitsOfTile(const Problem& problem, const Ranges& ranges);

/// Limits for the loops that no test on a counter ends.
std::vector<TypicalLimit> limitsOfOpenLoops(const Problem& problem);

/// Why an input that passes this limit is implausible.
std::string explain(const TypicalLimit& limit, const Program& program);

}  // namespace widthlint
