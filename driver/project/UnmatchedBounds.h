#pragma once

#include "checks/config/Configuration.h"

namespace widthlint {

/// A remark for each of the configuration's bounds whose name is in no source, neither in `sources`
/// nor elsewhere under `projectTop`. Such a bound does nothing, and is most likely misspelled.
std::vector<std::string> unmatchedBounds(const Configuration& configuration,
                                         llvm::ArrayRef<std::string> sources,
                                         const std::string& projectTop);

}  // namespace widthlint
