#pragma once

// A fingerprint changes with any edit to a finding's code, yet most edits make nothing worse. So
// the narrow steps of the findings that are left are matched one by one. A finding is new only if
// it has a step that no known finding accounts for.

#include "driver/gate/baseline/FunctionSpans.h"
#include "driver/gate/baseline/KnownFindings.h"

namespace widthlint {

/// Asks the present source about a known finding.
class Whereabouts {
 public:
  explicit Whereabouts(const std::string& root) : sources(root) {}

  /// Whether its file no longer defines its function.
  bool functionIsGone(const KnownFinding& entry);
  /// Whether its function still has its line. If so, it was repaired or not looked for, but it has
  /// not moved.
  bool isStillThere(const KnownFinding& entry);
  /// The names and numbers in the function around the line, without those in comments.
  std::set<std::string> wordsAround(const Site& site);

  SourceCache sources;
  FunctionSpans spans{sources};
};

/// For each of the report's findings, the known ones that it continues. Empty for a new one.
using Ancestry = std::vector<std::vector<const KnownFinding*>>;

/// Fills in the findings that have no ancestor yet, from `unpaired`, and removes what it uses
/// there.
void findSurvivors(const Report& report, const std::set<Site>* touched, Whereabouts& source,
                   std::vector<const KnownFinding*>& unpaired, Ancestry& ancestry);

/// "kernel" for "ops::kernel<float>".
llvm::StringRef plainName(llvm::StringRef function);

/// A wrap may be reported under any of several checks. Only an ABI mismatch and a zero divisor are
/// other faults.
std::string_view faultOf(std::string_view check);

/// A source line as a baseline holds it.
std::string condensed(llvm::StringRef line);

/// A finding that was `low` may be worse now. Between the other levels, only the evidence differs.
bool mayStandFor(const KnownFinding& entry, Level level);

}  // namespace widthlint
