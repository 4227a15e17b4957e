#pragma once

// One question under one set of guards: its terms, their ranges, and the witness found so far.
// Examiner.h decides which guards and how much effort to try, and in which order.

#include "checks/analysis/Examiner.h"

namespace widthlint {

/// How far to go with a question that is not proved safe.
enum class Goal { Proof, OrdinaryVerdict, OrdinaryWitness, AnyWitness };

class Examination {
 public:
  Examination(const Program& program, Question question, const Sink& sink,
              const Obligation& subject, std::vector<ValueId> guards, Bounds& bounds);

  /// A failing proof costs most, so none is tried without bounds unless it `mayBeSafe`.
  Answer decide(const std::vector<Interval>& faulty, Memo& memo, Goal goal, bool mayBeSafe,
                Attempt attempt);

  /// Only the calls that the bounds propose count.
  Answer findCall(std::vector<Interval> windows);

  /// Adds what a report needs to an answer that `decide` gave.
  void describe(Answer& answer, NarrowSteps& narrowSteps);

  size_t work() const;

 private:
  Bounds::Query query() const { return {question_, sink_, sinkTerm_, roots_}; }
  void startRanges(std::vector<Interval>& windows);
  void eraseProved(std::vector<Interval>& windows);
  bool keepAssertions();
  bool isRelease(TermId id) const;
  void keepOrdinary(Goal goal);
  Bounds::Result searchWithinBounds(std::vector<Interval> windows);
  Bounds::Result askBounds(const std::vector<Interval>& windows);
  void searchBeyondBounds(const std::vector<Interval>& windows, Memo::Search& search);
  bool repeat(const Memo::Search& search);
  bool findWitness(const std::vector<Interval>& windows, size_t mostWork,
                   llvm::function_ref<void()> settle = nullptr);
  bool searchIn(Interval window, size_t mostWork, llvm::function_ref<void()> settle);
  void blameOnlyResources();
  bool isAddend(TermId id, int depth) const;
  void keepWrapVisible();
  bool replay();
  bool isFault(const std::vector<Evaluation>& values) const;

  const Program& program_;
  Question question_;
  const Sink& sink_;
  ValueId subject_;
  std::vector<ValueId> guards_;
  std::vector<ValueId> roots_;
  Bounds& bounds_;
  Attempt attempt_ = Attempt::Thorough;
  Problem problem_;
  TermId sinkTerm_ = 0;
  std::optional<TermId> inBounds_;
  std::vector<Limit> facts_;
  std::optional<Ranges> ranges_;
  std::vector<Limit> limits_;
  std::optional<Limit> passedLimit_;
  bool needsReleaseBuild_ = false;
  std::vector<Int> inputs_;  ///< Of the witness, in the order of the terms.
  Excerpt excerpt_;
  std::optional<Witness> witness_;
  std::vector<Evaluation> replayed_;
  Bounds::Trial::ValueOf valueOf_;
};

}  // namespace widthlint
