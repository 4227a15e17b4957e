#pragma once

#include "checks/rules/Rule.h"

namespace widthlint {

/// What must change for one fault, kept after its program is gone.
struct NarrowChain {
  std::vector<Value> steps;  ///< Their operands no longer mean anything.
  /// A grid, or a function whose body is elsewhere, would cut the repaired value again.
  bool isFutile = false;
};

NarrowChain narrowChainOf(const Fault& fault);

}  // namespace widthlint
