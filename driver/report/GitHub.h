#pragma once

#include "driver/report/Formats.h"

namespace widthlint {

/// Workflow commands, which GitHub Actions shows as annotations. Also adds the Markdown report to
/// the job summary, if the environment names one.
void writeGitHub(const Report& report, llvm::raw_ostream& out);

}  // namespace widthlint
