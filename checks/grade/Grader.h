#pragma once

// Turns faults into the findings that users see. One `int` stride can make a dozen accesses wrap,
// and that should be one finding, so faults are grouped by root cause (RootCauses.h). Each finding
// then gets its level, from the recorded reasons to believe or to doubt it (Levels.h).

#include "checks/model/Candidate.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

/// Grades the faults of one file, and gives one finding per root cause, in source order. Findings
/// of every level are among them.
/// Only the fault that leads a finding is given to `unpack`.
std::vector<Finding> gradeFaults(std::vector<Candidate> candidates,
                                 llvm::function_ref<void(Candidate&)> unpack);

/// The faults that `gradeFaults` would make one finding, by their positions.
std::vector<std::vector<size_t>> groupFaults(std::vector<Candidate> candidates);

}  // namespace widthlint
