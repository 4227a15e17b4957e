#include "checks/explain/SizeGuards.h"

#include <map>

#include "checks/analysis/Polynomial.h"
#include "checks/analysis/Prover.h"
#include "checks/model/Totals.h"

namespace widthlint {
namespace {

/// Nobody would review a longer guard, so none is offered.
constexpr size_t kMostLetters = 240;
/// What building a term costs, in steps of `Ranges`.
constexpr size_t kWorkPerTerm = 20;
/// A range this small, such as a thread's index, may stand in the guard as a number.
constexpr Int kLargestLiteral = 1 << 16;

using Bound = std::optional<Polynomial>;

/// A size as a value of the program and as source.
struct Atom {
  ValueId value = kNoValue;
  SizeLimit::Size size;
};

Problem problemFor(const Program& program, const Obligation& subject,
                   const std::vector<ValueId>& extra) {
  Problem problem(program, subject.value);
  for (const Condition& condition : subject.conditions) problem.require(condition);
  for (const ValueId condition : extra) problem.require({condition});
  return problem;
}

bool fits(const Program& program, const Obligation& subject, const std::vector<ValueId>& conditions,
          Attempt attempt, size_t& work) {
  const Problem problem = problemFor(program, subject, conditions);
  work += kWorkPerTerm * problem.terms().size();
  if (problem.isHuge()) return false;
  Ranges ranges(problem);
  const IntType type = program[subject.value].type;
  const bool isProved =
      ranges.feasible() &&
      std::ranges::all_of(
          std::array{Interval::atLeast(type.max() + 1), Interval::atMost(type.min() - 1)},
          [&](Interval window) {
            return !ranges.allows(problem.subject(), window) ||
                   provesOutside(problem, ranges, problem.subject(), window, attempt);
          });
  work += ranges.work();
  return isProved;
}

/// Whether host code can name the value. A tensor's count is a copy once its factors are known.
bool isSize(const Value& value) {
  const bool isFixed = value.kind != InputKind::Table && value.kind != InputKind::Unknown &&
                       !isCoordinate(value.kind);
  return isFixed && !value.name.empty() &&
         !(value.kind == InputKind::Count && value.origin == kNoOrigin) &&
         value.name.find("...") == std::string::npos;
}

class BoundFinder {
 public:
  BoundFinder(Program& program, const Obligation& subject, const Checkpoint& checkpoint,
              bool inPython)
      : program_(program), inPython_(inPython), problem_(problemFor(program, subject, {})) {
    // Where several give one term, the outermost variable is the last to be met.
    const std::vector<std::pair<ValueId, TermId>> named = problem_.named();
    for (const auto& [value, term] : llvm::reverse(named))
      offer(value, term, checkpoint.nameOf(value));
    for (const auto& [value, text] : checkpoint.spelled) offer(value, problem_.ideal(value), text);
    ranges_.emplace(problem_);
  }

  /// "The subject's largest value fits `type`", as a value of the program and as source.
  std::optional<std::pair<ValueId, SizeLimit>> condition(IntType type) {
    const Bound bound = ranges_->feasible() ? upper(problem_.subject()) : Bound();
    if (!bound) return std::nullopt;
    // `rows * cols` is what people write, and hardly stricter than `rows * cols - cols`. With
    // several products, that would add up.
    const auto grows = [](const Polynomial::Part& part) {
      return part.coefficient > 0 && part.monomial.degree() > 0;
    };
    const bool isSimple = llvm::count_if(bound->parts(), [&](const Polynomial::Part& part) {
                            return grows(part) && part.monomial.degree() > 1;
                          }) <= 1;
    Polynomial tidy;
    for (const Polynomial::Part& part : bound->parts())
      if (part.coefficient > 0 || (!isSimple && part.monomial.degree() > 0))
        tidy = tidy.plus(Polynomial(part.coefficient, part.monomial)).value_or(*bound);
    const auto forbidsAll = [&](const Polynomial::Part& part) {
      return part.coefficient > type.max();
    };
    if (llvm::none_of(tidy.parts(), grows) || llvm::any_of(tidy.parts(), forbidsAll))
      return std::nullopt;
    const ValueId test = add(Op::LessEqual, valueOf(tidy), constant(type.max()));
    // A size that is truncated on its way here is a fault of its own, with its own guard.
    program_.values[test].isBoundsTest = !usesLastResort_;
    return std::pair(test, limitOf(tidy, type));
  }

  size_t work() const { return ranges_->work() + kWorkPerTerm * ranges_->size(); }

 private:
  ValueId append(Value value) {
    program_.values.push_back(std::move(value));
    return static_cast<ValueId>(program_.values.size() - 1);
  }
  ValueId add(Op op, ValueId a, ValueId b) {
    return append({op, isComparison(op) ? kBool : kInt64, {a, b, kNoValue}});
  }
  ValueId constant(Int value) { return append({.type = kInt64, .low = value, .high = value}); }

  void offer(ValueId value, TermId term, std::optional<std::string> text) {
    const IntType type = program_[value].type;
    // The narrow result itself has already wrapped when it could be tested.
    if (!text || type.isBool() || (term == problem_.subject() && !type.isWide())) return;
    const bool mayHaveWrapped = type.isNarrow() && isArithmetic(problem_[term].op);
    (mayHaveWrapped ? lastResorts_ : names_)
        .try_emplace(term, Atom{value, {std::move(*text), type == kInt64}});
  }

  Polynomial atom(const Atom& given) {
    auto known = std::ranges::find(atoms_, given.size, &Atom::size);
    if (known == atoms_.end())
      known = atoms_.insert(known, {add(Op::Convert, given.value, kNoValue), given.size});
    return Polynomial(1, Monomial(static_cast<TermId>(known - atoms_.begin())));
  }

  ValueId valueOf(const Polynomial& polynomial) {
    // Written as the source would, so that its terms are those that the source has.
    ValueId sum = kNoValue;
    for (const auto& [monomial, coefficient] : polynomial.parts()) {
      ValueId product = kNoValue;
      for (const TermId id : monomial)
        product = product == kNoValue ? atoms_[id].value : add(Op::Mul, product, atoms_[id].value);
      if (product == kNoValue || coefficient != 1)
        product = product == kNoValue ? constant(coefficient)
                                      : add(Op::Mul, product, constant(coefficient));
      sum = sum == kNoValue ? product : add(Op::Add, sum, product);
    }
    return sum;
  }

  SizeLimit limitOf(const Polynomial& polynomial, IntType type) const {
    SizeLimit limit{.type = type};
    for (const auto& [monomial, coefficient] : polynomial.parts()) {
      SizeLimit::Product product;
      for (const TermId id : monomial) product.push_back(atoms_[id].size);
      std::ranges::sort(product);
      limit.terms[product] = coefficient;
    }
    return limit;
  }

  Bound quotient(const Bound& dividend, const Bound& divisor) {
    if (!dividend || !divisor || dividend->parts().empty() || divisor->parts().empty())
      return std::nullopt;
    const auto write = [&](const Polynomial& polynomial) {
      const std::string text = limitOf(polynomial, kInt64).sizeText(inPython_);
      return text.find(' ') == std::string::npos ? text : "(" + text + ")";
    };
    const std::string text = write(*dividend);
    return atom({add(Op::Div, valueOf(*dividend), valueOf(*divisor)),
                 {"(" + text + (inPython_ ? " // " : " / ") + write(*divisor) + ")",
                  text.starts_with('(')}});
  }

  Bound combine(Op op, const Bound& a, const Bound& b) {
    if (!a || !b) return std::nullopt;
    if (op == Op::Div) return quotient(a, b);
    return op == Op::Mul ? a->times(*b) : a->plus(*b, op == Op::Sub ? -1 : 1);
  }

  static bool isArithmetic(Op op) {
    return op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Div;
  }

  Bound exact(TermId id) {
    if (const auto known = exact_.find(id); known != exact_.end()) return known->second;
    const Term& term = problem_[id];
    Bound result;
    const auto named = [&](const std::map<TermId, Atom>& names) {
      const auto found = names.find(id);
      return found == names.end() ? Bound() : atom(found->second);
    };
    if ((*ranges_)[id].isPoint()) result = Polynomial((*ranges_)[id].low);
    if (!result) result = named(names_);
    if (!result && isArithmetic(term.op))
      result = combine(term.op, exact(term.operands[0]), exact(term.operands[1]));
    if (!result && term.op == Op::Convert) result = exact(term.operands[0]);
    if (!result) {
      result = named(lastResorts_);
      usesLastResort_ |= result.has_value();
    }
    return exact_[id] = result;
  }

  Bound lower(TermId id) {
    const Bound known = exact(id);
    return known ? known : Polynomial(std::max<Int>((*ranges_)[id].low, -kLargestLiteral));
  }

  Bound upper(TermId id) {
    if (Bound known = exact(id)) return known;
    // The empty entry ends a cycle of comparisons.
    if (!upper_.try_emplace(id).second) return upper_[id];
    Bound result = byComparison(id);
    if (!result && problem_[id].op != Op::Div) result = byOperands(id);
    if (!result && (*ranges_)[id].high <= mostLiteralFor(id))
      result = Polynomial((*ranges_)[id].high);
    if (!result) result = byOperands(id);
    return upper_[id] = result;
  }

  /// A limit of the device, such as that of grid.y, would make the guard refuse sizes that work.
  Int mostLiteralFor(TermId id) const {
    constexpr Int kMostThreads = 1024;
    const Term& term = problem_[id];
    const bool isLane = term.op == Op::Input && program_[term.input].kind == InputKind::ThreadIndex;
    return isLane ? kLargestLiteral : kMostThreads;
  }

  /// The innermost comparison is the tightest, as a rule.
  Bound byComparison(TermId id) {
    for (TermId test = ranges_->size(); test-- > 0;) {
      const Term& term = problem_[test];
      if (!isOrdering(term.op) || !(*ranges_)[test].isPoint()) continue;
      const bool holds = (*ranges_)[test].low != 0;
      TermId lesser = term.operands[holds ? 0 : 1];
      if (problem_[lesser].op == Op::Convert) lesser = problem_[lesser].operands[0];
      const TermId limit = term.operands[holds ? 1 : 0];
      if (lesser != id || (*ranges_)[limit].low > mostLiteralFor(id)) continue;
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
  std::optional<Ranges> ranges_;
  std::map<TermId, Atom> names_;
  std::map<TermId, Atom> lastResorts_;  ///< Results of narrow arithmetic, which may have wrapped.
  bool usesLastResort_ = false;
  std::vector<Atom> atoms_;
  std::map<TermId, Bound> exact_;
  std::map<TermId, Bound> upper_;
};

}  // namespace

Obligation SizeGuards::withGuards(const Use& use) {
  Obligation subject{use.subject.value};
  for (const ValueId guard : picker_.relatedTo(subject.value, picker_.guardsOf(*use.sink)))
    subject.conditions.push_back({guard});
  llvm::append_range(subject.conditions, use.subject.conditions);
  return subject;
}

bool SizeGuards::isSafe(const Use& use) {
  return fits(program_, withGuards(use), {}, Attempt::Quick, work_);
}

std::optional<SizeLimit> SizeGuards::limitFor(const Use& use, const Checkpoint& checkpoint) {
  // No name in the code holds a total before it is truncated.
  if (truncatesTotal(program_, use.subject.value)) return std::nullopt;
  const Obligation subject = withGuards(use);
  BoundFinder finder(program_, subject, checkpoint, inPython_);
  const auto condition = finder.condition(program_[subject.value].type);
  work_ += finder.work();
  if (!condition || condition->second.sizeText(inPython_).size() > kMostLetters ||
      !fits(program_, subject, {condition->first}, Attempt::Thorough, work_))
    return std::nullopt;
  return condition->second;
}

Checkpoint entryOf(const Program& program) {
  return {.nameOf = [&program](ValueId id) {
    return isSize(program[id]) ? std::optional(program[id].name) : std::nullopt;
  }};
}

}  // namespace widthlint
