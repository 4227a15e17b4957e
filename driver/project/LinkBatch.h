#pragma once

// Links and grades some analyzed files, or takes that from the cache if nothing that they depend on
// has changed.

#include "checks/model/GradedFile.h"
#include "driver/project/Analyses.h"

namespace widthlint {

using GradedFiles = std::vector<std::pair<const Fragment*, GradedFile>>;

/// The files come in the order that `link` gives. The batch's own faults are used up.
GradedFiles linkBatch(llvm::ArrayRef<const Fragment*> batch, Project& project, Analyses& analyses,
                      unsigned jobs);

}  // namespace widthlint
