#pragma once

// `widthlint limits` tells how large each entry point's inputs may get. This runs it on a project:
// it lowers the files whole, links each entry point with its callees, and searches each in a worker
// (checks/limits/EntryLimits.h). LimitsReport.h holds the result and its formats.

#include "checks/limits/EntryLimits.h"
#include "driver/limits/LimitsReport.h"
#include "driver/project/AnalyzeProject.h"

namespace widthlint {

/// An error means that the request is wrong, as when a name of the query matches no size. With
/// `entries`, only the entry points whose names match one of these globs count.
llvm::Expected<LimitsReport> findLimits(ProjectOptions options, const LimitQuery& query,
                                        llvm::ArrayRef<std::string> entries);

}  // namespace widthlint
