#pragma once

// Answers "how large may this get?" for one entry point: with the other sizes fixed, the first
// value of a size at which anything that the entry runs goes wrong. A check looks at one step at a
// time, and picks whichever call breaks it; here all steps meet the same call.

#include "checks/model/EntryLimit.h"
#include "checks/model/Settings.h"

namespace widthlint {

struct LimitQuery {
  std::vector<FixedSize> set;     ///< These come before the settings' `shapes`.
  std::vector<std::string> grow;  ///< They grow together. If empty, each growing size gets a row.
};

/// The rows lack the entry's name and place, and the gaps in the program itself. If it `hasGaps`,
/// no proof is tried that could not change a row. Run it on a deep stack.
EntryLimits limitsOf(Program program, const OriginTable& origins, const Settings& settings,
                     const LimitQuery& query, bool hasGaps);

}  // namespace widthlint
