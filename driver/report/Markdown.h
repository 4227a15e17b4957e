#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// GitHub-flavoured Markdown, short enough for a job summary.
void writeMarkdown(const Report& report, llvm::raw_ostream& out);

/// Text that stays text in a table cell or a list item: no markup, link, mention or line break.
std::string markdownText(std::string_view text);

}  // namespace widthlint
