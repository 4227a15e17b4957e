#pragma once

#include "driver/gate/Comparison.h"
#include "driver/project/AnalyzeProject.h"

namespace widthlint {

struct DiffOptions {
  std::string revision;
  bool includeUntracked = true;  ///< Whether files that git was not told about are in the change.
};

/// Reports all findings in the files that the change can affect, and fills `comparison` from the
/// commit at which HEAD's history left the revision's. Findings are compared rather than changed
/// lines, because a change can break code that it does not touch.
llvm::Expected<Report> analyzeChange(const ProjectOptions& project, const DiffOptions& options,
                                     Comparison& comparison);

}  // namespace widthlint
