#pragma once

// Runs `limits` on a project: lowers its files whole, links each entry point with its callees, and
// searches each in a worker.

#include "checks/limits/EntryLimits.h"
#include "driver/limits/LimitsReport.h"
#include "driver/project/AnalyzeProject.h"

namespace widthlint {

/// An error means that the request is wrong, as when a name of the query matches no size. With
/// `entries`, only the entry points whose names match one of these globs count.
llvm::Expected<LimitsReport> findLimits(ProjectOptions options, const LimitQuery& query,
                                        llvm::ArrayRef<std::string> entries);

}  // namespace widthlint
