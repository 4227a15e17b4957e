#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

size_t countVerdicts(const Report& report, std::string_view verdict);

/// The text form of a probed report: each finding's verdict and evidence, then the totals.
void writeVerdicts(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
