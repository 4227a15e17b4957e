#pragma once

// Lets CI or a commit hook fail only for what a change introduces. It compares the findings before
// and after the change, and not the changed lines, because a change can break code that it does not
// touch: removing a host's size check exposes a kernel in another file.

#include "driver/gate/Comparison.h"
#include "driver/gate/Revisions.h"
#include "driver/project/AnalyzeProject.h"

namespace widthlint {

struct DiffOptions {
  Change change;
  /// Judge all of each affected file, for a caller that goes on to edit them.
  bool takesWholeFiles = false;
};

/// Reports all findings in the code that the change can affect, and fills `comparison` from the
/// code as it was.
llvm::Expected<Report> analyzeChange(ProjectOptions project, const DiffOptions& options,
                                     Comparison& comparison);

}  // namespace widthlint
