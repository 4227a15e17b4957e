#pragma once

// Finds the least size at which one question fails. It halves the range of sizes, smaller half
// first, and drops a part only when ranges rule it out, so every size below the answer is proved
// right. A guard or a dispatch may make failures come and go as the size grows; that does no harm.

#include "checks/limits/CallFamily.h"

namespace widthlint::limits {

class FirstFailure : public Bounds {
 public:
  /// A value that was not followed is either `Free`, or has an `Ordinary` value.
  enum class Unknowns { Free, Ordinary };

  FirstFailure(CallFamily& calls, NameTable& names, Interval sizes, Unknowns unknowns)
      : calls_(calls), names_(names), sizes_(sizes), unknowns_(unknowns) {}

  std::vector<Limit> facts(const Query& query, Problem& problem) override;
  Result findFailure(Ranges& ranges, const Trial& trial) override;

  /// The least size with neither a witness nor a proof.
  std::optional<Int> undecidedFrom() const { return undecidedFrom_; }

 private:
  enum class Finding { None, Found, Undecided };

  bool enter(Interval sizes);
  bool mayFail();
  bool findWitness(Int n);
  Finding tryAllPositions(Int n);
  std::optional<Int> search(Interval sizes);
  std::optional<Int> sample(Interval sizes);

  CallFamily& calls_;
  NameTable& names_;
  Interval sizes_;
  Unknowns unknowns_;
  const Problem* problem_ = nullptr;
  Ranges* ranges_ = nullptr;
  const Trial* trial_ = nullptr;
  std::vector<TermId> growing_;
  std::vector<TermId> free_;  ///< The inputs of the sink that a call leaves open.

  std::optional<Int> undecidedFrom_;
  std::optional<Int> abandonedFrom_;
  unsigned parts_ = 0;
  unsigned splits_ = 0;
  unsigned undecided_ = 0;
};

}  // namespace widthlint::limits
