#pragma once

#include <set>

#include "driver/gate/baseline/KnownFindings.h"

namespace widthlint {

/// The code without a change, against which a report is compared. Paths start from its root.
struct Comparison {
  std::string revision;
  std::vector<KnownFinding> before;
  std::set<std::string> changed;
};

}  // namespace widthlint
