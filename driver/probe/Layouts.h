#pragma once

#include "checks/model/Finding.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// Stores `values` in host memory through the producer's layout, and reads them through the
/// consumer's. The control reads the same bytes through the producer's own layout.
llvm::json::Object probeLayouts(const LayoutPair& pair, const std::map<std::string, Int>& values);

}  // namespace widthlint::probing
