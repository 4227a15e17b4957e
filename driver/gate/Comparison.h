#pragma once

#include <set>

#include "checks/config/SourceTree.h"
#include "driver/gate/baseline/KnownFindings.h"

namespace widthlint {

/// The code without a change, against which a report is compared. Paths start from its root.
struct Comparison {
  std::string revision;
  std::vector<KnownFinding> before;
  std::set<std::string> changed;
  /// The blamed steps that lie on lines which the change touched.
  std::set<Site> touched;
  /// The changed files that have a gap which they did not have before.
  std::set<std::string> lessCovered;
  /// The report is of this tree, so it must be in use until the report has been written.
  std::shared_ptr<SourceTree::Use> after;
};

}  // namespace widthlint
