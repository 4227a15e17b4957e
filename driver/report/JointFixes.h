#pragma once

#include "driver/report/Report.h"

namespace widthlint {

/// A fix that changes a signature in a header awaits the other files that use it. If each of those
/// has a fix with the same edits to the shared files, they become one safe fix.
void joinFixes(std::span<ReportedFinding> findings);

}  // namespace widthlint
