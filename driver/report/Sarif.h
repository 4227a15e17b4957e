#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// SARIF 2.1.0, with each trace as a code flow.
void writeSarif(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
