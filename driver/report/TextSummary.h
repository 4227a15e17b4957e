#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// "3 findings (1 high, 2 medium)". Never a plain "no findings" if code went unanalyzed.
std::string describeFindings(const Report& report);

/// The end of the text report: findings by file and level, what was not analyzed, and totals.
void writeTextSummary(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
