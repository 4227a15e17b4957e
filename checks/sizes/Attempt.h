#pragma once

#include "checks/sizes/Footprint.h"
#include "checks/sizes/Growth.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"

namespace widthlint {

/// The calls of one plan. While it lives, the sizes that the grown ones do not drag along are
/// fixed.
class Growth::Attempt {
 public:
  Attempt(Growth& growth, const Plan& plan)
      : growth_(growth),
        ranges_(*growth.ranges_),
        plan_(plan),
        start_(ranges_.mark()),
        call_(growth.roles_, plan.profile, growth.leading_) {
    for (const ValueId size : growth.sizes_) {
      if (llvm::is_contained(plan.grown, size)) continue;
      const std::optional<TermId> term = termOf(size);
      if (term && plan.profile.hasOpenSettings && growth.isSetting(size))
        ranges_.tryNarrow(*term, Interval::atMost(call_[size]));
      else if (grownTwinOf(size) || isTied(size))
        tied_.push_back(size);
      else
        fix(size, call_);
    }
  }
  Attempt(const Attempt&) = delete;
  ~Attempt() { ranges_.undo(start_); }

  /// The values that the guards and the roles leave to the grown sizes.
  Interval valid() const {
    Interval values{kInfinity, -kInfinity};
    for (const ValueId size : plan_.grown) values = values.hull(validFor(size));
    return values;
  }

  /// Those of them at which the ranges allow a failure, whatever the strides. The upper end may
  /// be lower too, where a larger size would make the code choose another path.
  std::optional<Interval> possible() {
    std::optional<Interval> values;
    growth_.trial_->inEachWindow([&] { values = values.value_or(valid()).hull(valid()); });
    return values;
  }

  /// Whether the sizes leave the subject far from failing, so that only a guess could make it fail.
  bool needsGuess() {
    const Bounds::Query& query = growth_.query_;
    const ValueId subject = growth_.problem_.subjectValue();
    const Int limit =
        query.question == Question::Wraps ? growth_.program_[subject].type.max() : query.sink.limit;
    const bool needsLargeValue =
        query.question == Question::Wraps ||
        (query.question == Question::PassesLimit && query.sink.kind == SinkKind::Launch);
    return needsLargeValue && growth_.hasGuesses_ && call_[subject] <= limit / 2;
  }

  Outcome estimate(Int value) {
    const llvm::scope_exit restore([&, before = ranges_.mark()] { ranges_.undo(before); });
    Call call = call_;
    if (!enter(value, call)) return Outcome::Invalid;
    bool mayFail = false;
    growth_.trial_->inEachWindow([&] { mayFail = true; });
    return mayFail ? Outcome::MayFail : Outcome::TooSmall;
  }

  /// What the call would be if it failed, which costs no search. Its footprint may be too low.
  std::optional<Failure> suppose(Int value) {
    const llvm::scope_exit restore([&, before = ranges_.mark()] { ranges_.undo(before); });
    Call call = call_;
    if (!enter(value, call)) return std::nullopt;
    FreeRanges atFault;
    growth_.trial_->inEachWindow([&] { atFault = freeRanges(); });
    return failureOf(call, atFault, value, 0);
  }

  std::optional<Failure> confirm(Int value) {
    const llvm::scope_exit restore([&, before = ranges_.mark()] { ranges_.undo(before); });
    Call call = call_;
    if (!enter(value, call)) return std::nullopt;
    FreeRanges atFault;
    const std::optional<Int> intended = growth_.trial_->findWitness(
        [&](bool isStrict) {
          atFault = freeRanges();
          for (const ValueId size : growth_.others_)
            if (isStrict) fix(size, call);
        },
        [&](ValueId input) {
          const bool isKnown = llvm::is_contained(growth_.sizes_, input);
          return isKnown ? std::optional(call[input]) : std::nullopt;
        });
    if (!intended) return std::nullopt;
    // A size that `fix` left open is whatever the search made of it.
    for (const ValueId size : growth_.sizes_)
      if (const std::optional<Int> found = growth_.trial_->inWitness(size)) call.set(size, *found);
    Failure failure = failureOf(call, atFault, value, *intended);
    failure.isConfirmed = true;
    return failure;
  }

 private:
  using Kind = Role::Kind;
  using FreeRanges = llvm::SmallVector<std::pair<ValueId, Interval>>;

  FreeRanges freeRanges() const {
    FreeRanges ranges;
    for (const TermId term : growth_.free_)
      ranges.emplace_back(growth_.problem_[term].input, ranges_[term]);
    return ranges;
  }

  Failure failureOf(Call& call, const FreeRanges& atFault, Int value, Int intended) {
    // The buffers to pay for are those of the variant that fails.
    for (const auto [input, range] : atFault)
      call.set(input, std::clamp(call[input], range.low, range.high));
    // A setting may ask for a workspace, which is smallest at 1.
    for (const ValueId size : growth_.sizes_)
      if (plan_.profile.hasOpenSettings && growth_.isSetting(size)) call.set(size, 1);
    Failure failure{.plan = plan_, .fails = value, .bytes = footprint(call, intended)};
    for (const ValueId size : growth_.sizes_)
      if (!plan_.profile.hasOpenSettings || !growth_.isSetting(size))
        failure.sizes[size] = call[size];
    for (const ValueId size : growth_.sizes_)
      for (const ValueId axis : growth_.roles_.structure().tensorOf(size))
        if (isExtent(growth_.program_[axis].axis.measure) && !failure.sizes.contains(axis))
          failure.otherAxes[axis] = call[axis];
    const ValueId subject = growth_.problem_.subjectValue();
    const IntType type = growth_.program_[subject].type;
    failure.followsFromSizes = growth_.query_.question != Question::Wraps ||
                               call[subject] > type.max() / 2 || !growth_.hasGuesses_;
    if (plan_.grown.size() == 1) failure.fails = call[plan_.grown.front()];
    return failure;
  }

  std::optional<TermId> termOf(ValueId size) const { return growth_.problem_.find(size); }

  Interval validFor(ValueId size) const {
    const std::optional<TermId> term = termOf(size);
    const Value& input = growth_.program_[size];
    const Interval range = term ? ranges_[*term] : Interval{input.low, input.high};
    const Int least = std::max<Int>(range.low, std::min<Int>(range.high, 1));
    return {least, std::min(range.high, std::max(least, growth_.mostOf(size)))};
  }

  /// The grown size that is the same axis of another tensor.
  std::optional<ValueId> grownTwinOf(ValueId size) const {
    const Roles& roles = growth_.roles_;
    for (const ValueId grown : plan_.grown)
      if (roles.leadingTwinOf(grown) == roles.leadingTwinOf(size)) return grown;
    return std::nullopt;
  }

  /// Whether a guard makes it rise with a grown size, as in `k.size(0) == q.size(0)`.
  bool isTied(ValueId size) {
    const std::optional<TermId> term = termOf(size);
    if (!term) return false;
    const auto roomWithAtMost = [&](Int most) {
      const llvm::scope_exit restore([&, before = ranges_.mark()] { ranges_.undo(before); });
      ranges_.tryNarrow(*term, Interval::atMost(most));
      Int room = 0;
      for (const ValueId grown : plan_.grown)
        if (const std::optional<TermId> other = termOf(grown)) room += ranges_[*other].high;
      return room;
    };
    return roomWithAtMost(std::max(call_[size], ranges_[*term].low)) < roomWithAtMost(kInfinity);
  }

  /// Gives the size the valid value that is nearest to its ordinary one.
  void fix(ValueId size, Call& call) {
    const std::optional<TermId> term = termOf(size);
    if (!term) return;
    const Interval range = ranges_[*term];
    Int wanted = call[size];
    // Past a dispatch's threshold, the next round size is more likely than the first.
    while (!growth_.roles_[size].is(Kind::Stride) && !growth_.roles_[size].is(Kind::Grid) &&
           wanted > 0 && wanted < range.low && wanted * 2 <= range.high)
      wanted *= 2;
    wanted = std::clamp(wanted, range.low, range.high);
    for (const Int value : {wanted, wanted * 2, wanted / 2, wanted * 4, wanted / 4, wanted + 1,
                            wanted * 16, wanted / 16, range.low, std::min(range.high, wanted * 64)})
      if (ranges_.tryNarrow(*term, Interval::point(value))) return call.set(size, value);
    // The guards want a value that is hard to guess, so the search finds it.
    for (Int most = std::max<Int>(wanted, 1) * 64; most < range.high; most *= 16)
      if (ranges_.tryNarrow(*term, Interval::atMost(most)))
        return call.set(size, ranges_[*term].high);
  }

  bool enter(Int value, Call& call) {
    for (const ValueId size : plan_.grown) {
      const Interval range = validFor(size);
      Int own = plan_.grown.size() == 1 ? value : std::clamp(value, range.low, range.high);
      if (const std::optional<TermId> term = termOf(size)) {
        // A guard may ask for a multiple of something.
        if (!ranges_.tryNarrow(*term, Interval::atLeast(own))) return false;
        own = ranges_[*term].low;
        if (!ranges_.tryNarrow(*term, Interval::point(own))) return false;
      }
      call.set(size, own);
      if (const ValueId twin = growth_.roles_.leadingTwinOf(size);
          !llvm::is_contained(plan_.grown, twin))
        call.set(twin, own);
    }
    for (const ValueId size : tied_) {
      if (const std::optional<ValueId> twin = grownTwinOf(size)) call.set(size, call[*twin]);
      fix(size, call);
    }
    for (const ValueId size : growth_.derived_)
      if (!llvm::is_contained(plan_.grown, size)) fix(size, call);
    ranges_.addWork(call.work() - call_.work());
    return true;
  }

  /// The outer axes count rows, but with two lengths they are those of a matrix of scores.
  Int bytesOfRows(Call& call) const {
    Int rows = 1;
    Int length = 1;
    bool isGrown = false;
    for (const ValueId size : growth_.sizes_) {
      const std::optional<Meaning> meaning = growth_.roles_[size].meaning;
      if (meaning != Meaning::Length && meaning != Meaning::Batch && meaning != Meaning::Heads)
        continue;
      isGrown |= llvm::is_contained(plan_.grown, size);
      if (meaning == Meaning::Length)
        length = std::max(length, call[size]);
      else if (!llvm::is_contained(tied_, size) && growth_.program_[size].kind != InputKind::Table)
        rows = saturatingProduct(rows, call[size]);
    }
    // Sibling tensors may repeat an axis, so the subject caps the product.
    const Int units = std::min(saturatingProduct(rows, length), powerOfTwo(32));
    return isGrown && growth_.countsRows_ ? units * kLeastRowBytes : 0;
  }

  /// Takes a copy, since the twins of a grown axis play no part in the fault.
  Int footprint(Call call, Int intended) {
    for (const ValueId size : plan_.grown)
      for (const ValueId twin : growth_.roles_.buffers().twinsOf(size))
        call.set(twin, std::max(call[twin], call[size]));
    const size_t before = call.work();
    const bool wraps = growth_.query_.question == Question::Wraps;
    const Int bytes = footprintOf(
        call, {growth_.query_.sink, wraps ? growth_.problem_.subjectValue() : kNoValue, intended},
        plan_.grown, bytesOfRows(call));
    ranges_.addWork(call.work() - before);
    return bytes;
  }

  Growth& growth_;
  Ranges& ranges_;
  const Plan& plan_;
  Ranges::Mark start_;
  Call call_;
  std::vector<ValueId> tied_;
};

}  // namespace widthlint
