#pragma once

#include "checks/analysis/Problem.h"

namespace widthlint {

/// An interval for every term, narrowed from operands to results and back. If it runs empty, no
/// input meets the constraints; the reverse does not hold.
class Ranges {
 public:
  /// Covers the terms that the problem has now.
  explicit Ranges(const Problem& problem);

  bool feasible() const { return feasible_; }
  size_t size() const { return ranges_.size(); }
  Interval operator[](TermId id) const { return ranges_[id]; }

  /// Narrows one term and all that follows. If that is contradictory, nothing changes.
  bool tryNarrow(TermId id, Interval range);
  /// Whether tryNarrow() would succeed.
  bool allows(TermId id, Interval range);

  using Mark = size_t;
  Mark mark() const { return trail_.size(); }
  void undo(Mark mark);

  /// The steps taken so far. Budgets count these and not time, so that results repeat.
  size_t work() const { return work_; }
  void addWork(size_t steps) { work_ += steps; }

 private:
  struct State {
    unsigned round = 0;    ///< The last call of `propagate` that narrowed the term.
    unsigned changes = 0;  ///< How often it did.
    unsigned firstUser = 0;
    unsigned endOfUsers = 0;
    bool isQueued = false;  ///< Always set for a term without operands, which has no work to do.
  };

  void listUsers();
  void narrow(TermId id, const Interval& range) {
    if (!ranges_[id].within(range)) change(id, range);
  }
  void change(TermId id, const Interval& range);
  void enqueue(TermId id) {
    // No branch, since it could not be predicted.
    queue_[queued_] = id;
    queued_ += !std::exchange(states_[id].isQueued, true);
  }
  /// Stopping early only loses precision.
  size_t mostSteps() const { return 200 + 8 * states_.size(); }
  bool propagate();
  void narrowOperands(const Term& term, Interval result);
  void narrowFactor(TermId factor, Interval other, Interval product);
  void narrowDivision(TermId dividend, std::optional<TermId> divisor, Interval by, Interval result);
  void narrowRemainder(TermId dividend, TermId divisor, Interval result);
  /// For a `result` that is not negative.
  void narrowUnionOfBits(TermId a, TermId b, Interval result);
  void narrowComparison(Op op, TermId a, TermId b, bool holds);

  const Problem& problem_;
  std::vector<Interval> ranges_;
  std::vector<State> states_;
  std::vector<TermId> users_;
  std::vector<std::pair<TermId, Interval>> trail_;
  std::vector<TermId> queue_;  ///< With room for all that one call of `propagate` can add.
  size_t queued_ = 0;

  unsigned round_ = 0;
  size_t work_ = 0;
  bool feasible_ = true;
};

}  // namespace widthlint
