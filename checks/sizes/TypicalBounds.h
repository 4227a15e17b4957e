#pragma once

#include "checks/sizes/Plausibility.h"

namespace widthlint {

/// The solver's bounds, from the names in the settings, the kinds of the inputs and the memory
/// size.
class TypicalBounds : public Bounds {
 public:
  TypicalBounds(NameTable& names, Int largestBuffer)
      : names_(names), largestBuffer_(largestBuffer) {}

  std::vector<Limit> facts(const Query& query, Problem& problem) override;
  void ordinary(const Query& query, const Problem& problem, const Ranges& ranges,
                Impose impose) override;
  Int unrelatedSize() const override;

 private:
  std::optional<Int> assumedBoundOf(const Program& program, ValueId id, int depth);

  NameTable& names_;
  Int largestBuffer_;
  std::vector<TermId> elementCounts_;  ///< Of the question at hand.
};

}  // namespace widthlint
