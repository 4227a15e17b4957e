#include "checks/analysis/Facts.h"

namespace widthlint {

Facts::Facts(const Problem& problem, const Ranges& ranges) : problem_(problem), ranges_(ranges) {
  polynomials_.reserve(ranges.size());
  for (TermId id = 0; id < ranges.size(); ++id) {
    const Term& term = problem[id];
    std::optional<Polynomial> expanded = expand(id);
    const bool isAtom = !expanded;
    if (isAtom)
      expanded = ranges[id].isPoint() ? Polynomial(ranges[id].low) : Polynomial(1, Monomial(id));
    polynomials_.push_back(std::move(*expanded));
    if (isComparison(term.op) && ranges[id].isPoint())
      describeComparison(term, ranges[id].low != 0);
    else if (isAtom)
      describeAtom(id);
    else
      describeBounds(id);
  }
  for (const auto& [quotient, divisor] : quotients_) cancelDivisor(quotient, divisor);
}

std::optional<Polynomial> Facts::expand(TermId id) const {
  const Term& term = problem_[id];
  if (term.arity() == 0) return std::nullopt;
  const auto [a, b, c] = term.operands;
  switch (term.op) {
    case Op::Negate: return Polynomial().plus(polynomials_[a], -1);
    case Op::Add: return polynomials_[a].plus(polynomials_[b]);
    case Op::Sub: return polynomials_[a].plus(polynomials_[b], -1);
    case Op::Mul: return polynomials_[a].times(polynomials_[b]);
    case Op::Convert:
      if (ranges_[a].within(Interval::of(term.type))) return polynomials_[a];
      break;
    case Op::Div:
      if (ranges_[b].isPoint() && ranges_[b].low > 0)
        return polynomials_[a].over({Monomial(), ranges_[b].low});
      break;
    case Op::Select:
      if (ranges_[a].isPoint()) return polynomials_[ranges_[a].low != 0 ? b : c];
      break;
    case Op::Min:
    case Op::Max:
      if (ranges_[c].isPoint())
        return polynomials_[(ranges_[c].low != 0) == (term.op == Op::Min) ? a : b];
      break;
    default: break;
  }
  return std::nullopt;
}

void Facts::describeAtom(TermId id) {
  const Term& term = problem_[id];
  if (term.arity() == 0 || term.type.isBool()) return;
  const auto [a, b, c] = term.operands;
  const Polynomial& self = polynomials_[id];
  const bool divides = ranges_[a].low >= 0 && ranges_[b].low >= 1;
  switch (term.op) {
    case Op::Min: addOrder(self, polynomials_[a]); return addOrder(self, polynomials_[b]);
    case Op::Max: addOrder(polynomials_[a], self); return addOrder(polynomials_[b], self);
    case Op::And:
      if (ranges_[b].low >= 0) addOrder(self, polynomials_[b]);
      [[fallthrough]];
    case Op::Convert:
      if (ranges_[a].low >= 0) addOrder(self, polynomials_[a]);
      return;
    case Op::Or:
    case Op::Xor:
      if (ranges_[a].low >= 0 && ranges_[b].low >= 0)
        addOrder(self, polynomials_[a].plus(polynomials_[b]));
      return;
    case Op::Div:
      if (divides) describeQuotient(id, polynomials_[b]);
      return;
    case Op::Shr:
      if (ranges_[a].low < 0) return;
      if (ranges_[b].isPoint() && Interval{0, 63}.contains(ranges_[b].low))
        return describeQuotient(id, Polynomial(powerOfTwo(ranges_[b].low)));
      return addOrder(self, polynomials_[a]);
    case Op::Rem:
      if (!divides) return;
      addOrder(self, polynomials_[b], 1);
      addOrder(self, polynomials_[a]);
      for (TermId other = std::max(a, b); other < ranges_.size(); ++other) {
        if (problem_[other].op != Op::Div || problem_[other].operands != term.operands) continue;
        const auto multiple = Polynomial(1, Monomial(other)).times(polynomials_[b]);
        if (multiple) addOrder(multiple->plus(self), polynomials_[a]);
      }
      return;
    default: return;
  }
}

void Facts::describeComparison(const Term& term, bool holds) {
  const Polynomial& a = polynomials_[term.operands[0]];
  const Polynomial& b = polynomials_[term.operands[1]];
  if (isOrdering(term.op))
    return addOrder(holds ? a : b, holds ? b : a, (term.op == Op::Less) == holds ? 1 : 0);
  if ((term.op == Op::Equal) != holds) return;
  addOrder(a, b);
  addOrder(b, a);
}

/// Only bounds that the operands' ranges do not already give.
void Facts::describeBounds(TermId id) {
  const Term& term = problem_[id];
  const auto [a, b, c] = term.operands;
  const Interval implied = resultRange(term.op, term.type, ranges_[a], ranges_[b], ranges_[c]);
  if (ranges_[id].high < implied.high) addOrder(polynomials_[id], Polynomial(ranges_[id].high));
  if (ranges_[id].low > implied.low && term.op == Op::Sub)
    addOrder(Polynomial(ranges_[id].low), polynomials_[id]);
}

void Facts::describeQuotient(TermId id, const Polynomial& divisor) {
  const Polynomial& dividend = polynomials_[problem_[id].operands[0]];
  const std::optional<Polynomial> multiple = polynomials_[id].times(divisor);
  if (!multiple) return;
  addOrder(multiple, dividend);
  addOrder(dividend, multiple->plus(divisor), 1);
  if (divisor.parts().size() != 1 || divisor.parts()[0].monomial.degree() > 0)
    addOrder(polynomials_[id], dividend);
  quotients_.emplace_back(id, divisor);
}

/// From `a < b * x` follows `a / b < x`, and from `a <= b * x` follows `a / b <= x`.
void Facts::cancelDivisor(TermId quotient, const Polynomial& divisor) {
  if (divisor.parts().size() != 1) return;
  const Polynomial& dividend = polynomials_[problem_[quotient].operands[0]];
  for (size_t index = 0, count = facts_.size(); index < count; ++index) {
    const std::optional<Polynomial> most = facts_[index].plus(dividend);
    if (!most || most->parts().size() > facts_[index].parts().size()) continue;
    for (const Int gap : {1, 0})
      if (const auto limit = most->plus(Polynomial(gap)))
        addOrder(polynomials_[quotient], limit->over(divisor.parts()[0]), gap);
  }
}

void Facts::addOrder(const std::optional<Polynomial>& a, const std::optional<Polynomial>& b,
                     Int gap) {
  if (!a || !b) return;
  std::optional<Polynomial> fact = b->plus(*a, -1);
  if (fact) fact = fact->plus(Polynomial(-gap));
  if (!fact) return;
  const auto variableParts = std::ranges::count_if(
      fact->parts(), [](const Polynomial::Part& part) { return part.monomial.degree() > 0; });
  // A bound on one atom is in its range already.
  if (variableParts > 1 || (variableParts == 1 && fact->parts().back().monomial.degree() > 1))
    facts_.push_back(std::move(*fact));
}

}  // namespace widthlint
