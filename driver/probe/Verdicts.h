#pragma once

#include "driver/probe/kernel/Bundle.h"

namespace widthlint::probing {

size_t countVerdicts(const Report& report, std::string_view verdict);

/// The text form of a probed report: each finding's verdict and evidence, then the totals.
void writeVerdicts(const Report& report, llvm::raw_ostream& out);

/// What a bundle will run for each finding, then the totals.
void writePlans(const Bundle& bundle, llvm::raw_ostream& out);

}  // namespace widthlint::probing
