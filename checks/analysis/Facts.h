#pragma once

#include "checks/analysis/Polynomial.h"
#include "checks/analysis/Ranges.h"

namespace widthlint {

/// The current ranges, restated as polynomials that are known not to be negative. A term that is
/// no sum or product is an atom, described by facts such as `quotient * divisor <= dividend`.
class Facts {
 public:
  Facts(const Problem& problem, const Ranges& ranges);

  const Polynomial& polynomialOf(TermId id) const { return polynomials_[id]; }
  const std::vector<Polynomial>& all() const { return facts_; }

 private:
  std::optional<Polynomial> expand(TermId id) const;
  void describeAtom(TermId id);
  void describeComparison(const Term& term, bool holds);
  void describeBounds(TermId id);
  void describeQuotient(TermId id, const Polynomial& divisor);
  void cancelDivisor(TermId quotient, const Polynomial& divisor);
  /// a + gap <= b
  void addOrder(const std::optional<Polynomial>& a, const std::optional<Polynomial>& b,
                Int gap = 0);

  const Problem& problem_;
  const Ranges& ranges_;
  std::vector<Polynomial> polynomials_;
  std::vector<Polynomial> facts_;
  std::vector<std::pair<TermId, Polynomial>> quotients_;
};

}  // namespace widthlint
