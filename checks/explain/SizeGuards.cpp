#include "checks/explain/SizeGuards.h"

#include <map>

#include "checks/analysis/Polynomial.h"
#include "checks/analysis/Prover.h"

namespace widthlint {
namespace {

/// More than these make a guard that nobody would write.
constexpr size_t kMostConditions = 3;
constexpr size_t kMostLetters = 160;
/// A range this small, such as a thread's index, may stand in the guard as a number.
constexpr Int kLargestLiteral = 1 << 16;

using Bound = std::optional<Polynomial>;

/// An expression in the sizes, as a value of the program and as source.
struct Formula {
  ValueId value = kNoValue;
  std::string text;
};

Problem problemFor(const Program& program, const Obligation& subject,
                   const std::vector<ValueId>& extra) {
  Problem problem(program, subject.value);
  for (const Condition& condition : subject.conditions) problem.require(condition);
  for (const ValueId condition : extra) problem.require({condition});
  return problem;
}

bool fits(const Program& program, const Obligation& subject,
          const std::vector<ValueId>& conditions) {
  const Problem problem = problemFor(program, subject, conditions);
  Ranges ranges(problem);
  const IntType type = program[subject.value].type;
  return ranges.feasible() &&
         std::ranges::all_of(
             std::array{Interval::atLeast(type.max() + 1), Interval::atMost(type.min() - 1)},
             [&](Interval window) {
               return !ranges.allows(problem.subject(), window) ||
                      provesOutside(problem, ranges, problem.subject(), window);
             });
}

/// Whether host code can name the value. A tensor's count is a copy once its factors are known.
bool isSize(const Value& value) {
  const bool isFixed = value.kind != InputKind::Table && value.kind != InputKind::Unknown &&
                       !isCoordinate(value.kind);
  return isFixed && !value.name.empty() &&
         !(value.kind == InputKind::Count && value.origin == kNoOrigin) &&
         value.name.find("...") == std::string::npos;
}

bool isCast(const std::string& text) {
  return text.starts_with('(') && text.compare(text.find_first_not_of('('), 8, "int64_t)") == 0;
}

class BoundFinder {
 public:
  BoundFinder(Program& program, const Obligation& subject, bool inPython)
      : program_(program),
        inPython_(inPython),
        problem_(problemFor(program, subject, {})),
        ranges_(problem_) {
    for (const auto& [value, term] : problem_.named())
      if (isSize(program[value]))
        exact_.try_emplace(term, atom({convert(value), program[value].name}));
  }

  /// "The subject's largest value fits `type`."
  std::optional<Formula> condition(IntType type) {
    const Bound bound = ranges_.feasible() ? upper(problem_.subject()) : Bound();
    if (!bound) return std::nullopt;
    // `rows * cols` is what people write, and hardly stricter than `rows * cols - cols`.
    Polynomial tidy;
    for (const Polynomial::Part& part : bound->parts())
      if (part.coefficient > 0)
        tidy = tidy.plus(Polynomial(part.coefficient, part.monomial)).value_or(*bound);
    if (tidy.parts().empty() || tidy.parts().back().monomial.degree() == 0) return std::nullopt;
    const Formula size = write(tidy);
    const std::string limit = inPython_         ? toString(type.max())
                              : type == kInt32  ? "INT_MAX"
                              : type == kUInt32 ? "UINT_MAX"
                                                : toString(type.max());
    return Formula{add(Op::LessEqual, size.value, constant(type.max())),
                   size.text + " <= " + limit};
  }

 private:
  ValueId append(Value value) {
    program_.values.push_back(std::move(value));
    return static_cast<ValueId>(program_.values.size() - 1);
  }
  ValueId add(Op op, ValueId a, ValueId b) {
    return append({op, isComparison(op) ? kBool : kInt64, {a, b, kNoValue}});
  }
  ValueId convert(ValueId value) { return add(Op::Convert, value, kNoValue); }
  ValueId constant(Int value) { return append({.type = kInt64, .low = value, .high = value}); }

  Polynomial atom(Formula formula) {
    auto known = std::ranges::find(atoms_, formula.text, &Formula::text);
    if (known == atoms_.end()) known = atoms_.insert(known, std::move(formula));
    return Polynomial(1, Monomial(static_cast<TermId>(known - atoms_.begin())));
  }

  Formula write(const Polynomial& polynomial) {
    std::vector<Polynomial::Part> parts = polynomial.parts();
    std::ranges::sort(parts, std::greater{}, [](const Polynomial::Part& part) {
      return std::tuple(part.coefficient > 0, part.monomial.degree(), part.monomial);
    });
    Formula sum{constant(0)};
    for (const auto& [monomial, coefficient] : parts) {
      const Int factor = coefficient < 0 ? -coefficient : coefficient;
      std::vector<TermId> order(monomial.begin(), monomial.end());
      std::ranges::sort(order, {}, [&](TermId id) { return atoms_[id].text; });
      Formula product{constant(factor)};
      for (const TermId id : order)
        product = {add(Op::Mul, product.value, atoms_[id].value),
                   product.text + " * " + atoms_[id].text};
      if (factor != 1 || order.empty()) product.text += " * " + toString(factor);
      const bool canWrap =
          order.size() + (factor != 1) > 1 || (sum.text.empty() && parts.size() > 1);
      const char* sign = coefficient < 0 ? " - " : sum.text.empty() ? "" : " + ";
      sum = {add(coefficient < 0 ? Op::Sub : Op::Add, sum.value, product.value),
             sum.text + sign +
                 (canWrap && !inPython_ && !isCast(product.text.substr(3)) ? "(int64_t)" : "") +
                 product.text.substr(3)};
    }
    return sum;
  }

  Bound quotient(const Bound& dividend, const Bound& divisor) {
    if (!dividend || !divisor || dividend->parts().empty() || divisor->parts().empty())
      return std::nullopt;
    const Formula a = write(*dividend);
    const Formula b = write(*divisor);
    const auto enclose = [](const std::string& text) {
      return text.find(' ') == std::string::npos ? text : "(" + text + ")";
    };
    return atom({add(Op::Div, a.value, b.value),
                 "(" + enclose(a.text) + (inPython_ ? " // " : " / ") + enclose(b.text) + ")"});
  }

  Bound combine(Op op, const Bound& a, const Bound& b) {
    if (!a || !b) return std::nullopt;
    if (op == Op::Div) return quotient(a, b);
    return op == Op::Mul ? a->times(*b) : a->plus(*b, op == Op::Sub ? -1 : 1);
  }

  static bool isArithmetic(Op op) { return op >= Op::Add && op <= Op::Div; }

  Bound exact(TermId id) {
    if (const auto known = exact_.find(id); known != exact_.end()) return known->second;
    const Term& term = problem_[id];
    Bound result;
    if (ranges_[id].isPoint()) result = Polynomial(ranges_[id].low);
    if (!result && isArithmetic(term.op))
      result = combine(term.op, exact(term.operands[0]), exact(term.operands[1]));
    if (!result && term.op == Op::Convert) result = exact(term.operands[0]);
    return exact_[id] = result;
  }

  Bound lower(TermId id) {
    const Bound known = exact(id);
    return known ? known : Polynomial(std::max<Int>(ranges_[id].low, -kLargestLiteral));
  }

  Bound upper(TermId id) {
    if (Bound known = exact(id)) return known;
    // The empty entry ends a cycle of comparisons.
    if (!upper_.try_emplace(id).second) return upper_[id];
    Bound result = byComparison(id);
    if (!result) result = byOperands(id);
    if (!result && ranges_[id].high <= kLargestLiteral) result = Polynomial(ranges_[id].high);
    return upper_[id] = result;
  }

  /// The innermost comparison is the tightest, as a rule.
  Bound byComparison(TermId id) {
    for (TermId test = ranges_.size(); test-- > 0;) {
      const Term& term = problem_[test];
      if (!isOrdering(term.op) || !ranges_[test].isPoint()) continue;
      const bool holds = ranges_[test].low != 0;
      TermId lesser = term.operands[holds ? 0 : 1];
      if (problem_[lesser].op == Op::Convert) lesser = problem_[lesser].operands[0];
      const TermId limit = term.operands[holds ? 1 : 0];
      if (lesser != id || ranges_[limit].low > kLargestLiteral) continue;
      const Polynomial gap((term.op == Op::Less) == holds ? 1 : 0);
      if (Bound bound = combine(Op::Sub, upper(limit), gap)) return bound;
    }
    return std::nullopt;
  }

  Bound byOperands(TermId id) {
    const Op op = problem_[id].op;
    const auto [a, b, c] = problem_[id].operands;
    switch (op) {
      case Op::Add:
      case Op::Mul: return combine(op, upper(a), upper(b));
      case Op::Sub:
      case Op::Div: return combine(op, upper(a), lower(b));
      case Op::Rem: return combine(Op::Sub, upper(b), Polynomial(1));
      case Op::Convert: return upper(a);
      case Op::Min: return exact(b) || !upper(a) ? upper(b) : upper(a);
      default: return std::nullopt;
    }
  }

  Program& program_;
  bool inPython_;
  Problem problem_;
  Ranges ranges_;
  std::vector<Formula> atoms_;
  std::map<TermId, Bound> exact_;
  std::map<TermId, Bound> upper_;
};

}  // namespace

std::vector<std::string> SizeGuards::covering(const std::vector<Use>& uses) {
  std::vector<ValueId> conditions;
  std::vector<std::string> texts;
  for (const Use& use : uses) {
    Obligation subject{use.subject.value};
    for (const ValueId guard : picker_.guardsOf(*use.sink)) subject.conditions.push_back({guard});
    for (const Condition& condition : use.subject.conditions)
      subject.conditions.push_back(condition);
    // A lone use is the one that was reported.
    if (uses.size() > 1 && fits(program_, subject, conditions)) continue;
    const IntType type = program_[use.subject.value].type;
    std::optional<Formula> condition = BoundFinder(program_, subject, inPython_).condition(type);
    if (!condition || condition->text.size() > kMostLetters || texts.size() == kMostConditions)
      return {};
    conditions.push_back(condition->value);
    texts.push_back(std::move(condition->text));
    if (!fits(program_, subject, conditions)) return {};
  }
  return texts;
}

}  // namespace widthlint
