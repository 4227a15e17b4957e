#pragma once

#include "checks/rules/NarrowChain.h"
#include "checks/rules/Rule.h"

namespace widthlint {

/// How well a fault speaks for those with the same cause, in order of weight.
struct Evidence {
  bool wraps = false;  ///< A grid that wraps can also pass its limit, which says less.
  bool hasWeakGuard = false;
  bool cutsASize = false;
  int bits = 0;  ///< See `typicalBits`.
  int directness = 0;

  friend auto operator<=>(const Evidence&, const Evidence&) = default;
};

/// A finding before those with the same cause are merged.
struct Candidate {
  Finding finding;
  std::vector<std::string> causes;  ///< Candidates that share one are one finding.
  Evidence evidence;                ///< Of one level, the highest speaks for the group.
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
