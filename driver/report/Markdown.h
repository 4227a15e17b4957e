#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// GitHub-flavoured Markdown, short enough for a job summary.
void writeMarkdown(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
