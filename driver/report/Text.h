#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// Compiler-style diagnostics and a summary, in colour if the stream has colours enabled.
void writeText(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
