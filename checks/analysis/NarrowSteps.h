#pragma once

// Which steps of a faulty chain must change: the subject's arithmetic, and what carries its result
// to the sink, where these can overflow.

#include "checks/analysis/Prover.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

/// Serves one program. A step of the source that must change for one fault must change for all, so
/// no proof is tried for it again.
class NarrowSteps {
 public:
  /// A value's ideal reading at the witness, if there is one.
  using AtWitness = llvm::function_ref<std::optional<Int>(ValueId)>;

  std::vector<ValueId> find(Problem& problem, Ranges& ranges, const Sink& sink, AtWitness atWitness,
                            Attempt attempt);

 private:
  llvm::DenseSet<std::tuple<OriginId, Op, unsigned>> unproved_;  ///< With the width.
};

}  // namespace widthlint
