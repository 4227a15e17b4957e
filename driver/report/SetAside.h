#pragma once

#include "driver/report/Report.h"

namespace widthlint {

/// Gives the findings that were set aside their own levels again. Merge the report afterwards.
void restoreSetAside(Report& report);

}  // namespace widthlint
