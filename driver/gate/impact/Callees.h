#pragma once

// When the calls of a function change, so may the findings in it and in all that it calls. This
// follows those calls down through the fragments, and ends where callers have no say.

#include "driver/gate/impact/Reach.h"
#include "driver/project/Analyses.h"

namespace widthlint {

/// Adds to `reach` the functions that their callers vouch for, among those of `symbols` and their
/// callees. A symbol without a slash is a name that Python calls. The files that are `judged`
/// already need no second reading.
llvm::Error addCallees(const std::set<std::string>& symbols,
                       const std::map<std::string, SourceFile>& sources, const Reach::Parts& judged,
                       Analyses& analyses, Reach& reach);

}  // namespace widthlint
