#pragma once

// Finds the cheapest valid call that fails. It holds the sizes at ordinary values and grows one:
// ranges say where a failure may begin, and a replayed witness says that it does.

#include "checks/analysis/Bounds.h"
#include "checks/sizes/Call.h"

namespace widthlint {

class Growth {
 public:
  Growth(const Roles& roles, const Bounds::Query& query, const Problem& problem, Int budget);

  const Bounds::Query& query() const { return query_; }
  const Problem& problem() const { return problem_; }
  /// The sizes that decide how far the subject goes.
  const std::vector<ValueId>& sizes() const { return sizes_; }
  /// The strides and grids that follow from them.
  const std::vector<ValueId>& derived() const { return derived_; }
  const std::vector<ValueId>& leadingStrides() const { return leading_; }

  /// How far the size may be grown.
  Int mostOf(ValueId size) const;

  /// Leaves `ranges` as they were, and the trial with the witness of the result.
  Bounds::Result run(Ranges& ranges, const Bounds::Trial& trial);

 private:
  struct Plan {
    Profile profile;
    std::vector<ValueId> grown;  ///< Mostly one. Several take the same value.
  };
  struct Failure {
    Plan plan;
    Int fails = 0;
    Int bytes = 0;
    bool isConfirmed = false;  ///< By a witness. One that is too large anyway may go without.
    bool isAtAnySize = false;
    bool followsFromSizes = true;  ///< And not from what was guessed.
    std::map<ValueId, Int> sizes;
    std::map<ValueId, Int> otherAxes;
  };
  enum class Outcome { TooSmall, MayFail, Invalid };
  class Attempt;

  void collectSizes();
  bool isSetting(ValueId size) const {
    return program_[size].kind == InputKind::Tunable && !roles_[size].is(Role::Kind::Grows);
  }
  std::optional<Failure> cheapestIn(Profile profile);
  std::optional<Failure> growTogether(Profile profile);
  std::optional<Failure> grow(const Plan& plan, bool isExact);
  bool isValid(const Failure& failure) const;
  bool isBetter(const Failure& a, const std::optional<Failure>& b) const;
  BreakingCall describe(const Failure& failure) const;

  const Roles& roles_;
  const Program& program_;
  Bounds::Query query_;
  const Problem& problem_;
  Int budget_;

  std::vector<ValueId> sizes_;
  std::vector<ValueId> derived_;
  std::vector<ValueId> others_;  ///< The problem's further sizes, which only its guards use.
  std::vector<ValueId> leading_;
  std::vector<TermId> free_;  ///< Switches and guesses, which the fault may force.
  Ranges* ranges_ = nullptr;
  const Bounds::Trial* trial_ = nullptr;
  size_t lastStep_ = 0;
  unsigned failedPlans_ = 0;
  bool isUnsure_ = false;
  bool hasGuesses_ = false;
  bool countsRows_ = false;  ///< The subject is made of outer axes alone.
};

}  // namespace widthlint
