#pragma once

#include <set>

#include "driver/report/Report.h"

namespace widthlint {

std::set<std::string> filesNamedByFindings(const Report& report);

/// Fills `report.sources` from the files as they are now.
void recordSources(Report& report);

}  // namespace widthlint
