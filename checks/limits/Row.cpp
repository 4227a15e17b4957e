#include "checks/limits/Row.h"

#include "checks/analysis/FaultyValues.h"
#include "checks/limits/Estimates.h"
#include "checks/limits/FirstFailure.h"

namespace widthlint::limits {
namespace {

/// Steps of reasoning for all the rows of one entry point: about two seconds.
constexpr size_t kMostWork = 12'000'000;
/// The share of that for values which no size makes large, and which can only give a gap.
constexpr size_t kMostWorkOnProofs = kMostWork / 4;

class RowSearch {
 public:
  RowSearch(Entry& entry, CallFamily& calls)
      : entry_(entry),
        program_(entry.program()),
        calls_(calls),
        sizes_(calls.domain()),
        isUnproved_(entry.hasGaps) {}

  Row run() && {
    // What fails first is mostly an access, and its size then settles most other questions at once.
    for (const bool takesAccesses : {true, false})
      for (const OpenQuestion& open : entry_.questions())
        if ((open.sink->kind == SinkKind::Access) == takesAccesses && !sizes_.empty()) ask(open);
    if (!first_ && !isUnproved_) admitUnrelatedSizes();
    const std::optional<Int> largest = first_ || isUnproved_ ? std::nullopt : largestAccepted();
    std::set<Gap> gaps;
    for (auto& [from, gap] : gaps_)
      if (from <= sizes_.high) gaps.insert(std::move(gap));
    return {first_, {gaps.begin(), gaps.end()}, largest, failsThroughout_};
  }

 private:
  using Unknowns = FirstFailure::Unknowns;

  void addGap(Int from, GapKind kind, OriginId origin, std::string reason) {
    Origin place = entry_.origins().describe(origin);
    if (place.thirdParty) place = entry_.origins().describe(program_.entry);
    isUnproved_ |= from <= sizes_.low;
    gaps_.emplace_back(from, Gap{kind, place.site.file, place.site.line, std::move(reason)});
  }

  /// The length of `torch.cat(parts)` may well grow with the size, but the model keeps it fixed.
  void admitUnrelatedSizes() {
    const auto isUnrelated = [&](const Shape::Group& group) {
      const ValueId first = group.sizes.front();
      return !group.isSet && !group.follows && !calls_.isGrown(first) &&
             !entry_.isOfParameter(first) && group.role->is(Role::Kind::Grows) &&
             program_[first].axis.tensor != 0;
    };
    Estimates estimates = estimatesOf(entry_, calls_, sizes_);
    Traversal seen(program_.values);
    for (const OpenQuestion& open : entry_.questions())
      if (estimates.mayReach(open.sink->guard))
        entry_.forEachInputBehind(*open.sink, seen, [&](ValueId input) {
          if (const Shape::Group* group = calls_.shape().groupOf(input);
              group && isUnrelated(*group))
            addGap(sizes_.low, GapKind::Unresolved, program_[input].origin,
                   "how " + quote(program_[input].name) +
                       " follows from the caller's sizes is not known");
        });
  }

  /// A call that the entry point turns away is not wrong, but "no limit" would mislead.
  std::optional<Int> largestAccepted() {
    const auto accepts = [&](Interval sizes) { return isAccepted(entry_, calls_, sizes); };
    Int accepted = sizes_.low - 1;
    Int refused = sizes_.high + 1;
    if (accepts(Interval::point(sizes_.high))) return std::nullopt;
    while (refused - accepted > 1) {
      const Int middle = accepted + (refused - accepted) / 2;
      (accepts({middle, sizes_.high}) ? accepted : refused) = middle;
    }
    // Estimates for a range may pass a test that none of its sizes does.
    bool isAnyAccepted = accepted >= sizes_.low && accepts(Interval::point(accepted));
    const bool isExact = isAnyAccepted;
    for (Int size = 1; size <= accepted && !isAnyAccepted; size *= 2)
      isAnyAccepted = accepts(Interval::point(size));
    if (!isAnyAccepted)
      addGap(sizes_.low, GapKind::Unsupported, program_.entry,
             "no call with these sizes was found to pass its checks");
    return isExact ? std::optional(accepted) : std::nullopt;
  }

  std::string quoted(ValueId id, OriginId otherwise) const {
    const Value& value = program_[id];
    if (!value.name.empty()) return quote(value.name);
    return quote(
        entry_.origins().describe(value.origin == kNoOrigin ? otherwise : value.origin).text);
  }

  struct Search {
    std::optional<Int> failing;
    std::optional<Int> undecided;
  };

  Search search(const OpenQuestion& open, Unknowns unknowns) {
    FirstFailure bounds(calls_, entry_.names(), sizes_, unknowns);
    const Answer answer =
        entry_.findCall(open, bounds, [&](ValueId id) { return estimates_->isZero(id); }, false);
    // Picking the guards and loops of a question costs more in a larger program.
    entry_.work += answer.work + program_.values.size() / 16;
    return {answer.call ? std::optional(answer.call->firstFailing) : std::nullopt,
            bounds.undecidedFrom()};
  }

  void ask(const OpenQuestion& open) {
    const Sink& sink = *open.sink;
    const ValueId subject = open.subject.value;
    if (!estimates_) estimates_.emplace(estimatesOf(entry_, calls_, sizes_));
    if (!estimates_->mayReach(sink.guard) ||
        faultyValues(open.question, program_, sink, subject, (*estimates_)[subject]).empty() ||
        !estimates_->mayChange(sink.value, subject))
      return;
    const bool isUnfollowed =
        open.isUpdate || (open.unknown != kNoValue && !calls_.isGrown(open.unknown));
    const bool mayBeLimit = !open.isUpdate && followsFromSizes(open, sizes_.high);
    // One gap already says that the row is not proved.
    if (!mayBeLimit && isUnproved_) return;
    if (entry_.work > (mayBeLimit ? kMostWork : kMostWorkOnProofs))
      return addGap(sizes_.low, GapKind::Budget, program_.entry,
                    "it has too many steps to decide each");

    if (isUnfollowed && !isUnproved_) {
      const auto [failing, undecided] = search(open, Unknowns::Free);
      if (!failing && !undecided) return;
      addGap(undecided.value_or(failing.value_or(0)), GapKind::Unresolved, sink.origin,
             open.isUpdate
                 ? "how far the loop takes " + quoted(subject, sink.origin) + " is not known"
                 : "the value of " + quoted(open.unknown, sink.origin) + " was not followed");
    }
    if (isUnfollowed && !mayBeLimit) return;
    const auto [failing, undecided] = search(open, Unknowns::Ordinary);
    if (undecided)
      addGap(*undecided, GapKind::Budget, sink.origin,
             quoted(subject, sink.origin) + " is undecided from size " + toString(*undecided));
    if (!failing) return;
    if (!followsFromSizes(open, *failing))
      return addGap(*failing, GapKind::Unresolved, sink.origin,
                    quoted(subject, sink.origin) + " may go wrong through a value that is no size");
    if (*failing == sizes_.low && !usesSetSize(sink)) {
      failsThroughout_ = true;
      return addGap(*failing, GapKind::Unresolved, sink.origin,
                    quoted(subject, sink.origin) +
                        " goes wrong with the sizes that were guessed; give them with --set");
    }
    first_ = FailingQuestion{&open, *failing};
    sizes_.high = *failing - 1;
    estimates_.reset();
  }

  /// Whether the call's own sizes take the subject near a fault. Code that failed for small ones
  /// would not be in use, so such a witness rests on an input that the model leaves too free.
  bool followsFromSizes(const OpenQuestion& open, Int n) {
    const ValueId subject = open.subject.value;
    const Int most =
        open.question == Question::Wraps ? program_[subject].type.max() : open.sink->limit;
    const Int value = calls_.callAt(n, open.sink->launch)[subject];
    return value > most / 2 || value < -most / 2;
  }

  bool usesSetSize(const Sink& sink) const {
    bool isUsed = false;
    Traversal seen(program_.values);
    entry_.forEachInputBehind(sink, seen, [&](ValueId input) {
      const Shape::Group* group = calls_.shape().groupOf(input);
      isUsed |= group ? group->isSet : calls_.shape().givenValueOf(input).has_value();
    });
    return isUsed;
  }

  Entry& entry_;
  const Program& program_;
  CallFamily& calls_;
  Interval sizes_;  ///< Those below the first failure so far.
  std::optional<Estimates> estimates_;
  std::optional<FailingQuestion> first_;
  std::vector<std::pair<Int, Gap>> gaps_;  ///< With the size from which each matters.
  bool isUnproved_;
  bool failsThroughout_ = false;
};

}  // namespace

Estimates estimatesOf(const Entry& entry, CallFamily& calls, Interval sizes) {
  return {entry, [&entry, &calls, sizes](ValueId input) {
            const bool isFree =
                entry.program()[input].kind == InputKind::Unknown && !calls.isGrown(input);
            return isFree ? std::nullopt : calls.rangeOf(input, sizes);
          }};
}

bool isAccepted(const Entry& entry, CallFamily& calls, Interval sizes) {
  Estimates estimates = estimatesOf(entry, calls, sizes);
  auto launches = llvm::make_filter_range(
      entry.program().sinks, [](const Sink& sink) { return sink.kind == SinkKind::Launch; });
  const GuardId exit = entry.program().interface.exit;
  if (launches.empty()) return exit == kUnreachable || estimates.mayReach(exit);
  return llvm::any_of(launches, [&](const Sink& sink) { return estimates.mayReach(sink.guard); });
}

Row firstFailureOf(Entry& entry, CallFamily& calls) { return RowSearch(entry, calls).run(); }

}  // namespace widthlint::limits
