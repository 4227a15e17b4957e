#pragma once

#include "checks/model/Candidate.h"
#include "checks/rules/Rule.h"
#include "checks/sizes/SizeModel.h"

namespace widthlint {

/// The fault as the first rule that takes it sees it, with its trace and all its reasons, `doubts`
/// among them. Nothing if no rule takes it, or it lies in third-party code.
std::optional<Candidate> candidateOf(const Fault& fault, Question question,
                                     std::vector<Reason> doubts, SizeModel& sizes);

}  // namespace widthlint
