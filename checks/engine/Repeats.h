#pragma once

// Each way through a file's `#if` directives lowers its functions again, and most of their sinks
// come out as before. Those are decided once.

#include "checks/link/Fragment.h"
#include "llvm/ADT/DenseSet.h"

namespace widthlint {

class Repeats {
 public:
  /// Of values, guards and calls, with their places in the source.
  struct Hashes {
    uint64_t whole = 0;
    std::vector<uint64_t> sinks;
  };
  static Hashes hashesOf(const Program& program, const OriginTable& origins,
                         const Function& function, const std::optional<Reason>& doubt);

  /// False if an earlier program was the same throughout, and so stands for this one.
  bool isNew(const Hashes& hashes) { return programs_.insert(hashes.whole).second; }
  /// Closes the sinks that an earlier program of the same function had. That program's outcome
  /// answers for them.
  void close(Program& program, const Hashes& hashes);

 private:
  llvm::DenseSet<uint64_t> programs_;
  llvm::DenseSet<uint64_t> sinks_;
};

}  // namespace widthlint
