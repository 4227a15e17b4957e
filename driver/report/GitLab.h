#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// GitLab's Code Quality report.
void writeGitLab(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
