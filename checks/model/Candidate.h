#pragma once

#include "checks/model/Finding.h"

namespace widthlint {

/// What must change for one fault, kept after its program is gone.
struct NarrowChain {
  std::vector<Value> steps;  ///< Their operands no longer mean anything.
  /// The same and those after a later truncation, while the program lives.
  std::vector<ValueId> narrow;
  OriginId sink = kNoOrigin;
  SinkKind kind = SinkKind::Access;
  bool endsWide = false;                ///< The sink is to get the repaired value in 64 bits.
  std::optional<std::string> obstacle;  ///< Why any widening would be futile or wrong.
  std::string address;                  ///< The function and the buffer of an access.
  bool isStrided = false;      ///< It is a term of that address that grows with the problem.
  std::vector<Edit> dispatch;  ///< These take the place of widening, if there are any.
};

/// Ranks the faults of one root cause; the best is reported. Earlier fields weigh more.
struct Evidence {
  bool isReachable = true;  ///< Not only from callers outside the project.
  bool wraps = false;       ///< A grid that wraps can also pass its limit, which says less.
  bool hasWeakGuard = false;
  bool hasUsualSizes = false;
  int cheapness = 0;  ///< The less memory its call takes, the greater.
  bool truncatesASize = false;
  int directness = 0;

  friend auto operator<=>(const Evidence&, const Evidence&) = default;
};

/// A kernel over the same sizes that has the 64-bit offset which a faulty one lacks.
struct Sibling {
  std::string difference;
  TraceStep wideOffset;
};

/// A fault with all that a finding says of it, but no level yet. Those with the same cause become
/// one finding.
struct Candidate {
  Finding finding;
  std::vector<std::string> causes;  ///< Candidates that share one are one finding.
  Evidence evidence;                ///< Breaks ties between candidates of one level.
  std::string kernel;
  std::optional<Sibling> sibling;
  std::optional<std::string> subjectSite;  ///< Where the value that wraps is written.
  std::vector<std::string> conditions;     ///< Together they rule the fault out. May be empty.
  /// `finding.chain` as bytes, from the link step on. Most faults never lead a finding, and their
  /// chains would be most of what is decoded, copied and held.
  std::optional<std::string> packedChain;
  bool isDoubted = false;  ///< Something in the form of the code speaks against it. Not stored.
  NarrowChain chain;       ///< Only while the syntax tree lives.
};

/// A site as one word, for `causes` and `subjectSite`.
inline std::string keyOf(const Site& site) {
  return site.file + ":" + std::to_string(site.line) + ":" + std::to_string(site.column) + ":" +
         std::to_string(site.endColumn);
}

/// Tells steps of the source apart. All those in a macro's body have the site of the macro's use.
inline std::string keyOf(const Origin& origin) {
  return keyOf(origin.site) + (origin.definition.line == 0 ? "" : " " + keyOf(origin.definition));
}

}  // namespace widthlint
