#pragma once

#include "checks/rules/NarrowChain.h"
#include "checks/rules/Rule.h"

namespace widthlint {

/// A finding before those with the same cause are merged.
struct Candidate {
  Finding finding;
  std::vector<std::string> causes;  ///< Candidates that share one are one finding.
  int evidence = 0;                 ///< Of one level, the highest speaks for the group.
  std::string kernel;
  bool lowByTypicalBound = false;
  std::vector<NarrowChain> chains;
  std::string subjectSite;              ///< Where the value that wraps is written, if one does.
  std::vector<std::string> conditions;  ///< Together they rule the fault out. May be empty.
};

/// One candidate per root cause, holding every narrow step of its group and a fingerprint.
std::vector<Candidate> mergeByRootCause(std::vector<Candidate> candidates);

/// What a fault has in common with others that one repair would cure.
std::vector<std::string> causesOf(const Fault& fault, Question question, const Finding& finding);

std::string keyOf(const Site& site);

}  // namespace widthlint
