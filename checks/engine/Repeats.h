#pragma once

// Each way through a file's `#if` directives lowers its functions again, and most of their sinks
// come out as before. Those are decided once.

#include "checks/link/Fragment.h"
#include "llvm/ADT/DenseSet.h"

namespace widthlint {

class Repeats {
 public:
  /// Closes the sinks that an earlier program of the same function had, with the same values,
  /// guards and calls at the same places. That program's outcome answers for them.
  void close(Program& program, const OriginTable& origins, const Function& function,
             const std::optional<Reason>& doubt);

 private:
  llvm::DenseSet<uint64_t> seen_;
};

}  // namespace widthlint
