#include "checks/sizes/Extents.h"

#include <algorithm>
#include <cmath>

#include "checks/sizes/Plausibility.h"

namespace widthlint {
namespace {

using Terms = Extents::Terms;

constexpr size_t kMostTerms = 6;

int degreeOf(const Extent& term) {
  int degree = 0;
  for (const auto& [input, power] : term.powers) degree += power;
  return degree;
}

/// Keeps the larger of two like terms. Of too many, the middle ones go: the first show the size of
/// a buffer, and the last its innermost axis.
Terms sum(Terms terms, const Terms& more) {
  for (const Extent& term : more) {
    const auto like = std::ranges::find(terms, term.powers, &Extent::powers);
    if (like == terms.end())
      terms.push_back(term);
    else
      like->factor = std::max(like->factor, term.factor);
  }
  std::ranges::sort(terms, std::greater{}, [](const Extent& term) {
    return std::pair<int, const decltype(term.powers)&>(degreeOf(term), term.powers);
  });
  if (terms.size() > kMostTerms) terms.erase(terms.begin() + kMostTerms - 2, terms.end() - 2);
  return terms;
}

Terms product(const Terms& left, const Terms& right) {
  Terms all;
  for (const Extent& a : left)
    for (const Extent& b : right) all.push_back(a * b);
  return sum({}, all);
}

}  // namespace

Extent Extent::operator*(const Extent& other) const {
  Extent result{factor * other.factor, powers};
  for (const auto& [input, power] : other.powers) {
    result.powers[input] += power;
    if (result.powers[input] == 0) result.powers.erase(input);
  }
  return result;
}

Extent Extent::operator/(const Extent& other) const {
  Extent inverse{1 / other.factor, other.powers};
  for (auto& [input, power] : inverse.powers) power = -power;
  return *this * inverse;
}

bool Extent::isWhole() const {
  return std::ranges::all_of(powers, [](const auto& entry) { return entry.second > 0; });
}

Extents::Extents(const Program& program, NameTable& names) : program_(program), names_(names) {
  for (const Value& test : program.values) {
    if (!isOrdering(test.op) || !test.isBoundsTest) continue;
    const ValueId position = program.sourceOf(test.operands[0]);
    const Value& value = program[position];
    if (value.op == Op::Input && isCoordinate(value.kind))
      runs_.try_emplace(position, Run{test.operands[1]});
    else if (value.op == Op::Counter)
      runs_.try_emplace(value.operands[2], Run{test.operands[1], value.operands[1]});
  }
}

const Terms& Extents::of(ValueId id) {
  // A bound may depend on its own position, which then stands for itself.
  const auto [entry, isNew] = known_.try_emplace(id, Terms{{1, {{id, 1}}}});
  if (isNew) entry->second = estimate(id);
  return entry->second;
}

Terms Extents::quotient(ValueId dividend, ValueId divisor) {
  const Terms& divisors = of(divisor);
  return divisors.empty() ? of(dividend) : product(of(dividend), {Extent{} / divisors.front()});
}

Terms Extents::estimateInput(ValueId id) {
  if (const auto run = runs_.find(id); run != runs_.end()) {
    const auto [bound, step] = run->second;
    Terms terms = step == kNoValue ? of(bound) : quotient(bound, step);
    // A fixed number of threads or steps may be masked off, and says nothing of a buffer's size.
    const auto fixed =
        std::ranges::find_if(terms, [](const Extent& term) { return term.powers.empty(); });
    if (fixed != terms.end()) {
      fixedBounds_[id] = fixed->factor;
      terms.erase(fixed);
    }
    if (!terms.empty()) return terms;
  }
  if (names_[program_[id].name].typical == 0) return {};
  return {{1, {{id, 1}}}};
}

Terms Extents::estimate(ValueId id) {
  const Value& value = program_[id];
  const auto [a, b, c] = value.operands;
  if (value.type.isBool()) return {Extent{}};
  const auto shifted = [&](int direction) {
    const std::optional<Int> amount = program_.constantOf(b);
    if (!amount || *amount < 0 || *amount >= kInt64.bits) return Terms{{1, {{id, 1}}}};
    return product(of(a), {{std::ldexp(1, direction * static_cast<int>(*amount))}});
  };
  switch (value.op) {
    case Op::Constant:
      return value.low == 0 ? Terms{} : Terms{{std::abs(static_cast<double>(value.low))}};
    case Op::Input: return estimateInput(id);
    case Op::Add:
    case Op::Or:
    case Op::Max: return sum(of(a), of(b));
    case Op::Select: return sum(of(b), of(c));
    case Op::Mul: return product(of(a), of(b));
    case Op::Counter: return sum(of(a), product(of(b), of(c)));
    case Op::Div: return quotient(a, b);
    case Op::Shl: return shifted(1);
    case Op::Shr: return shifted(-1);
    case Op::Rem: return of(b);
    case Op::And:
    case Op::Min: return of(program_.constantOf(b) > 0 ? b : a);
    default: return of(a);
  }
}

double Extents::typicalMost(const Extent& term) {
  double most = term.factor;
  for (const auto& [id, power] : term.powers) {
    const Value& value = program_[id];
    const Int bound = value.op == Op::Input ? typicalBoundOf(value, names_) : value.type.max();
    const auto fixed = fixedBounds_.find(id);
    if (power > 0)
      most *=
          std::pow(fixed != fixedBounds_.end() ? fixed->second : static_cast<double>(bound), power);
  }
  return most;
}

std::optional<Extent> Extents::leadingTerm(ValueId id) {
  const Terms& terms = of(id);
  if (terms.empty()) return std::nullopt;
  return std::ranges::max(terms, {}, [&](const Extent& term) { return typicalMost(term); });
}

}  // namespace widthlint
