#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// One self-contained page that filters the findings and draws their chains.
void writeHtml(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
