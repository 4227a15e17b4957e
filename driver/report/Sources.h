#pragma once

#include <set>

#include "driver/report/Report.h"

namespace widthlint {

/// In hexadecimal.
std::string sha256Of(std::string_view bytes);

std::set<std::string> filesNamedByFindings(const Report& report);

/// Fills `report.sources` from the files as they are now.
void recordSources(Report& report);

}  // namespace widthlint
