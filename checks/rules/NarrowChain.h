#pragma once

#include "checks/model/Program.h"

namespace widthlint {

/// What must change for one fault, kept after its program is gone.
struct NarrowChain {
  std::vector<Value> steps;  ///< Their operands no longer mean anything.
  Sink sink;
  bool endsNarrow = false;  ///< The sink's own value is one of the steps.
};

}  // namespace widthlint
