#pragma once

// One narrow variable makes many accesses wrap. This groups the faults that one repair would cure,
// so that they become one finding.

#include "checks/model/Candidate.h"

namespace widthlint {

/// The positions of the graded candidates that share a cause, the best of each group first. A low
/// one never joins a higher one with its cause. It is in no group if that one already marks its
/// place, or if it is undecided.
std::vector<std::vector<size_t>> groupByRootCause(const std::vector<Candidate>& candidates);

/// Gives the leader of a group the narrow steps, edits and conditions of a member.
void absorb(Candidate& leader, const Candidate& member);

std::string fingerprintOf(const Finding& finding);

}  // namespace widthlint
