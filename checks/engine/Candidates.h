#pragma once

#include "checks/engine/Checker.h"
#include "checks/rules/Rule.h"

namespace widthlint {

/// The fault as the first rule that takes it sees it, with its trace and all its reasons, `doubts`
/// among them. Nothing if no rule takes it, or it lies in third-party code.
std::optional<Candidate> candidateOf(const Fault& fault, Question question,
                                     std::vector<Reason> doubts, NameTable& names);

}  // namespace widthlint
