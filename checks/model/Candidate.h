#pragma once

#include "checks/model/Finding.h"

namespace widthlint {

/// What must change for one fault, kept after its program is gone.
struct NarrowChain {
  std::vector<Value> steps;  ///< Their operands no longer mean anything.
  /// A grid, or a function whose body is elsewhere, would cut the repaired value again.
  bool isFutile = false;
};

/// How well a fault speaks for those with the same cause, in order of weight.
struct Evidence {
  bool isReachable = true;  ///< Not only from callers outside the project.
  bool wraps = false;       ///< A grid that wraps can also pass its limit, which says less.
  bool hasWeakGuard = false;
  bool cutsASize = false;
  int bits = 0;  ///< See `typicalBits`.
  int directness = 0;

  friend auto operator<=>(const Evidence&, const Evidence&) = default;
};

/// A kernel over the same sizes that has the 64-bit offset which a faulty one lacks.
struct Sibling {
  std::string difference;  ///< Empty if there is none.
  TraceStep wideOffset;
};

/// A fault with all that a finding says of it, but no level yet. Those with the same cause become
/// one finding.
struct Candidate {
  Finding finding;
  std::vector<std::string> causes;  ///< Candidates that share one are one finding.
  Evidence evidence;                ///< Of one level, the highest speaks for the group.
  std::string kernel;
  Sibling sibling;
  std::string subjectSite;              ///< Where the value that wraps is written, if one does.
  std::vector<std::string> conditions;  ///< Together they rule the fault out. May be empty.
  std::vector<NarrowChain> chains;      ///< Only while the syntax tree lives.
};

/// A site as one word, for `causes` and `subjectSite`.
inline std::string keyOf(const Site& site) {
  return site.file + ":" + std::to_string(site.line) + ":" + std::to_string(site.column) + ":" +
         std::to_string(site.endColumn);
}

}  // namespace widthlint
