#pragma once

#include "driver/report/Report.h"

// A run on folders lowers findings that a gate must still see. Its report keeps them as they were,
// so that a baseline made from the report equals one made by a gate.

namespace widthlint {

/// Makes a finding low, with a note that says `why`.
void setAside(ReportedFinding& finding, const std::string& why);

/// Fills `report.setAside` with the lowered findings that had at least the level `least`.
void recordSetAside(Report& report, Level least);

/// Gives the findings that were set aside their own levels again. Merge the report afterwards.
void restoreSetAside(Report& report);

}  // namespace widthlint
