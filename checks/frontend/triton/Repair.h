#pragma once

// Triton's variables have no declared type, so one cast widens all that is computed from it. A
// chain is widened at its root, the program id or the loaded index, if no other use of that root
// minds. Else the cast goes where the value wraps, and a use that still minds gets a cast back.

#include <span>

#include "checks/frontend/triton/WidthRules.h"
#include "checks/model/Candidate.h"

namespace widthlint::triton {

/// Serves one program.
class Repairer {
 public:
  Repairer(const Program& program, const WidthRules& rules, const Origins& origins);

  Repair repair(std::span<const NarrowChain> chains) const;
  /// Where the chain's casts would go. Chains that share one have one cause.
  std::vector<OriginId> seedsOf(const NarrowChain& chain) const;

 private:
  friend class Widening;

  const Program& program_;
  const WidthRules& rules_;
  const Origins& origins_;
  /// Operations that are no index arithmetic and may wrap on purpose, as those of a hash do.
  std::vector<bool> mayWrap_;
  std::vector<std::vector<ValueId>> followers_;  ///< The values that take their type from each.
};

}  // namespace widthlint::triton
