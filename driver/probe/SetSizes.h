#pragma once

// `--set` asks whether a finding fails at the user's sizes. A finding's chain is only its cheapest
// failure, and another of its narrow steps may be the one that wraps at these sizes.

#include <set>

#include "driver/probe/kernel/Bundle.h"

namespace widthlint::probing {

using Sizes = std::map<std::string, Int>;

/// The findings of one source file, if it is analyzed with these sizes fixed.
using Reanalysis = llvm::function_ref<llvm::Expected<std::vector<ReportedFinding>>(
    const std::string& unit, const Sizes& sizes)>;

llvm::Expected<Sizes> parseSettings(llvm::ArrayRef<std::string> settings);

/// Changes the witnesses, and returns the names that any of them has. Where a chain is then right,
/// a chain of the same finding that is not takes its place. `reanalyze` finds that, and may be
/// null.
llvm::Expected<std::set<std::string>> setSizes(Bundle& bundle, const Sizes& sizes,
                                               Reanalysis reanalyze);

}  // namespace widthlint::probing
