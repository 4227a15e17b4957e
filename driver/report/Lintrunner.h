#pragma once

// PyTorch and its kin run their linters through lintrunner, which reads one JSON object a line.

#include "driver/report/Formats.h"

namespace widthlint {

void writeLintrunner(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
