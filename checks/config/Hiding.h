#pragma once

#include "checks/config/Configuration.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

/// Drops the findings of one translation unit that lie in an excluded file or under a suppression
/// comment. `sourceOf` gives the text that was analyzed for an absolute path.
void dropHiddenFindings(std::vector<Finding>& findings, const Configuration& configuration,
                        llvm::function_ref<std::string_view(const std::string&)> sourceOf);

}  // namespace widthlint
