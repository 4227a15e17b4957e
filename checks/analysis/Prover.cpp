#include "checks/analysis/Prover.h"

#include <mutex>
#include <utility>

#include "checks/analysis/Facts.h"
#include "checks/analysis/Memo.h"

namespace widthlint {
namespace {

/// The search for a proof is exponential in its depth and its case splits. Past these, it fails.
constexpr int kStepsPerCase = 250;
constexpr int kStepsOfQuickAttempt = 40;
constexpr int kMostDepth = 9;
constexpr int kMostSplits = 3;
/// In units of one step of `Ranges`.
constexpr size_t kWorkPerStep = 30;
constexpr size_t kWorkPerTerm = 4;
constexpr size_t kMostAttemptsKept = 300'000;  // 16 MiB.

Int greatestCommonDivisor(Int a, Int b) { return b == 0 ? a : greatestCommonDivisor(b, a % b); }

/// Shows a polynomial positive by subtracting multiples of facts until its ranges do.
class Elimination {
 public:
  Elimination(const Facts& facts, const Ranges& ranges) : facts_(facts), ranges_(ranges) {}

  bool provePositive(const Polynomial& goal, Attempt attempt) {
    const int mostSteps = attempt == Attempt::Quick ? kStepsOfQuickAttempt : kStepsPerCase;
    for (const int depth : {3, 5, kMostDepth}) {
      steps_ = mostSteps;
      cutShort_ = false;
      const bool isProved = search(goal, depth);
      work_ += (mostSteps - std::max(steps_, 0)) * (kWorkPerStep + facts_.all().size());
      if (isProved) return true;
      if (!cutShort_) break;
    }
    return false;
  }

  size_t work() const { return work_; }

 private:
  struct Use {
    const Polynomial* fact;
    const Polynomial::Part* part;
    Monomial cofactor;
  };

  Interval rangeOf(const Monomial& monomial) const {
    if (monomial.degree() == 0) return Interval::point(1);
    Interval range = ranges_[*monomial.begin()];
    for (const TermId atom : llvm::drop_begin(monomial)) range = range * ranges_[atom];
    return range;
  }

  Interval rangeOf(const Polynomial::Part& part) const {
    const Interval range = rangeOf(part.monomial);
    const Int first = saturatingProduct(range.low, part.coefficient);
    const Int second = saturatingProduct(range.high, part.coefficient);
    return part.coefficient < 0 ? Interval{second, first} : Interval{first, second};
  }

  bool search(const Polynomial& goal, int depth) {
    Interval total = Interval::point(0);
    const Polynomial::Part* worst = nullptr;
    Int worstValue = 0;
    for (const Polynomial::Part& part : goal.parts()) {
      const Interval range = rangeOf(part);
      total = total + range;
      if (part.coefficient < 0 && part.monomial.degree() > 0 && range.low < worstValue) {
        worst = &part;
        worstValue = range.low;
      }
    }
    if (total.low > 0) return true;
    if (!worst || total.high <= 0 || --steps_ < 0) return false;
    if (depth == 0) {
      cutShort_ = true;
      return false;
    }
    for (const Use& use : usesAgainst(worst->monomial)) {
      const auto repeats = [&](const Use& earlier) {
        return earlier.fact == use.fact && earlier.cofactor == use.cofactor;
      };
      if (std::ranges::any_of(path_, repeats)) continue;
      path_.push_back(use);
      const bool proved = cancel(goal, *worst, use, depth);
      path_.pop_back();
      if (proved) return true;
    }
    for (const Polynomial& fact : weakenedTo(worst->monomial)) {
      const auto part =
          std::ranges::find(fact.parts(), worst->monomial, &Polynomial::Part::monomial);
      if (cancel(goal, *worst, {&fact, &*part, {}}, depth)) return true;
    }
    return std::ranges::any_of(worst->monomial, [&](TermId atom) {
      const Monomial cofactor = *worst->monomial.over(Monomial(atom));
      if (ranges_[atom].high == kInfinity || rangeOf(cofactor).low < 0) return false;
      const Polynomial bound = *Polynomial(ranges_[atom].high).plus(Polynomial(-1, Monomial(atom)));
      return cancel(goal, *worst, {&bound, &bound.parts().back(), cofactor}, depth);
    });
  }

  /// The facts that bound a factor of `monomial` from above, those that cover most of it first.
  const std::vector<Use>& usesAgainst(const Monomial& monomial) {
    const auto [known, isNew] = uses_.try_emplace(monomial);
    std::vector<Use>& uses = known->second;
    if (!isNew) return uses;
    for (const Polynomial& fact : facts_.all()) {
      for (const Polynomial::Part& part : fact.parts()) {
        if (part.coefficient > 0 || part.monomial.degree() == 0) continue;
        const std::optional<Monomial> cofactor = monomial.over(part.monomial);
        if (cofactor && rangeOf(*cofactor).low >= 0) uses.push_back({&fact, &part, *cofactor});
      }
    }
    std::ranges::sort(uses, {}, [](const Use& use) {
      return std::tuple(use.cofactor.degree(), use.fact, use.part);
    });
    return uses;
  }

  /// From `a * b * c <= M` and `c >= 1` follows `a * b <= M`.
  std::vector<Polynomial> weakenedTo(const Monomial& monomial) const {
    std::vector<Polynomial> weakened;
    if (monomial.degree() < 2 || rangeOf(monomial).low < 0) return weakened;
    for (const Polynomial& fact : facts_.all()) {
      if (fact.parts().size() != 2 || fact.parts()[0].monomial.degree() != 0) continue;
      const auto& [product, coefficient] = fact.parts()[1];
      const std::optional<Monomial> rest = product.over(monomial);
      if (coefficient > 0 || !rest || rest->degree() == 0 || rangeOf(*rest).low < 1) continue;
      if (auto less =
              Polynomial(fact.parts()[0].coefficient).plus(Polynomial(coefficient, monomial)))
        weakened.push_back(std::move(*less));
    }
    return weakened;
  }

  bool cancel(const Polynomial& goal, const Polynomial::Part& part, const Use& use, int depth) {
    if (steps_ < 0) return false;
    const Int common = greatestCommonDivisor(-part.coefficient, -use.part->coefficient);
    const Int scale = -use.part->coefficient / common;
    std::optional<Polynomial> rest;
    if (scale != 1) rest = Polynomial().plus(goal, scale);
    if (scale == 1 || rest)
      rest = (rest ? *rest : goal).plus(*use.fact, part.coefficient / common, use.cofactor);
    return rest && search(*rest, depth - 1);
  }

  const Facts& facts_;
  const Ranges& ranges_;
  std::vector<Use> path_;
  std::map<Monomial, std::vector<Use>> uses_;
  size_t work_ = 0;
  int steps_ = 0;
  bool cutShort_ = false;
};

class CaseAnalysis {
 public:
  CaseAnalysis(const Problem& problem, Ranges& ranges, TermId term, Interval window,
               Attempt attempt)
      : problem_(problem), ranges_(ranges), term_(term), window_(window), attempt_(attempt) {}

  bool refute(TermId assumed, Interval range, int splitsLeft) {
    const Ranges::Mark before = ranges_.mark();
    bool refuted = !ranges_.tryNarrow(assumed, range) || refuteByFacts();
    if (!refuted && splitsLeft > 0)
      if (const std::optional<TermId> condition = openCondition())
        refuted = refute(*condition, Interval::point(1), splitsLeft - 1) &&
                  refute(*condition, Interval::point(0), splitsLeft - 1);
    ranges_.undo(before);
    return refuted;
  }

 private:
  bool refuteByFacts() const {
    const Facts facts(problem_, ranges_);
    const Polynomial& value = facts.polynomialOf(term_);
    const std::optional<Polynomial> distance = window_.high == kInfinity
                                                   ? Polynomial(window_.low).plus(value, -1)
                                                   : value.plus(Polynomial(-window_.high));
    Elimination elimination(facts, ranges_);
    const bool isRefuted = distance && elimination.provePositive(*distance, attempt_);
    ranges_.addWork(elimination.work() + kWorkPerTerm * ranges_.size());
    return isRefuted;
  }

  /// An undecided choice: in the term if it has one, else in a guard that shares an input with it.
  std::optional<TermId> openCondition() const {
    const std::vector<bool> cone = problem_.coneOf(term_);
    std::vector<bool> related = cone;
    const auto count = static_cast<TermId>(ranges_.size());
    for (TermId id = 0; id < count; ++id) {
      const Term& term = problem_[id];
      if (term.op == Op::Constant) related[id] = false;
      for (unsigned index = 0; index < term.arity(); ++index)
        related[id] = related[id] || related[term.operands[index]];
    }
    for (TermId id = count; id-- > 0;) {
      const bool isDecidedTest = isComparison(problem_[id].op) && ranges_[id].isPoint();
      if (!related[id] || (problem_[id].type.isBool() && !isDecidedTest)) continue;
      for (unsigned index = 0; index < problem_[id].arity(); ++index)
        related[problem_[id].operands[index]] = true;
    }
    for (const std::vector<bool>* among : {&cone, &std::as_const(related)})
      for (TermId id = count; id-- > 0;)
        if (const auto condition = conditionOf(id); condition && (*among)[id]) return condition;
    return std::nullopt;
  }

  std::optional<TermId> conditionOf(TermId id) const {
    const Term& term = problem_[id];
    const bool isOpenDisjunction = term.type.isBool() && ranges_[id].isPoint() &&
                                   term.op == (ranges_[id].low != 0 ? Op::Or : Op::And) &&
                                   !ranges_[term.operands[1]].isPoint();
    const bool isExtremum = term.op == Op::Min || term.op == Op::Max;
    if (term.op != Op::Select && !isExtremum && !isOpenDisjunction) return std::nullopt;
    const TermId condition = term.operands[isExtremum ? 2 : 0];
    return ranges_[condition].isPoint() ? std::nullopt : std::optional(condition);
  }

  const Problem& problem_;
  Ranges& ranges_;
  TermId term_;
  Interval window_;
  Attempt attempt_;
};

/// The attempts of this process. The files that instantiate one template repeat many. An attempt
/// that is found here is charged as if it were made, so no result depends on the order of files.
class Attempts {
 public:
  struct Result {
    bool isProof = false;
    size_t work = 0;
  };

  std::optional<Result> find(Memo::Key key) {
    const std::scoped_lock lock(mutex_);
    const auto found = attempts_.find(key);
    return found == attempts_.end() ? std::nullopt : std::optional(found->second);
  }

  void add(Memo::Key key, Result result) {
    const std::scoped_lock lock(mutex_);
    if (attempts_.size() == kMostAttemptsKept) attempts_.clear();
    attempts_[key] = result;
  }

 private:
  std::mutex mutex_;
  llvm::DenseMap<Memo::Key, Result> attempts_;
};

}  // namespace

bool provesOutside(const Problem& problem, Ranges& ranges, TermId term, Interval window,
                   Attempt attempt) {
  static Attempts attempts;
  KeyBuilder question;
  question.add(problem);
  question.add(Int{term});
  question.add(static_cast<Int>(attempt));
  question.add(window);
  question.add(Int{ranges.feasible()});
  for (TermId id = 0; id < ranges.size(); ++id) question.add(ranges[id]);
  const Memo::Key key = question.key();
  if (const auto known = attempts.find(key)) {
    ranges.addWork(known->work);
    return known->isProof;
  }
  const size_t before = ranges.work();
  const bool isProof = CaseAnalysis(problem, ranges, term, window, attempt)
                           .refute(term, window, attempt == Attempt::Quick ? 0 : kMostSplits);
  attempts.add(key, {isProof, ranges.work() - before});
  return isProof;
}

}  // namespace widthlint
