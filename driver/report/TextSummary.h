#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// The end of the text report: findings by file and level, what was not analyzed, and totals.
void writeTextSummary(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
