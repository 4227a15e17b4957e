#include "checks/limits/FirstFailure.h"

#include "checks/sizes/Limits.h"
#include "llvm/ADT/ScopeExit.h"

namespace widthlint::limits {
namespace {

/// An exact answer takes about 80 parts, and one more pair for each size that only seems to fail.
constexpr unsigned kMostParts = 600;
/// After these, the sizes above are most likely undecided too, so the search stops.
constexpr unsigned kMostUndecidedSizes = 2;
/// Enough to bisect a dozen 32-bit coordinates at one size.
constexpr unsigned kMostSplitsOfPositions = 400;

/// Sizes spread over many magnitudes, so a wide range is cut at the middle of its exponents.
Int middleOf(Interval sizes) {
  Int low = sizes.low;
  Int high = sizes.high;
  while (high / 4 >= low) {
    low *= 2;
    high /= 2;
  }
  return low + (high - low) / 2;
}

}  // namespace

std::vector<Limit> FirstFailure::facts(const Query& query, Problem& problem) {
  problem_ = &problem;
  return assumedLimits(query, problem, names_);
}

bool FirstFailure::enter(Interval sizes) {
  return llvm::all_of(growing_, [&](TermId id) {
    return ranges_->tryNarrow(id,
                              calls_.rangeOf((*problem_)[id].input, sizes).value_or(Interval()));
  });
}

bool FirstFailure::mayFail() {
  bool isAllowed = false;
  trial_->inEachWindow([&] { isAllowed = true; });
  return isAllowed;
}

bool FirstFailure::findWitness(Int n) {
  const auto valueOf = [&](ValueId input) -> std::optional<Int> {
    if (!calls_.shape().groupOf(input)) return std::nullopt;
    return calls_.valueOf(input, n);
  };
  return trial_->findWitness([](bool) {}, valueOf).has_value();
}

/// The search guesses, and may miss the one thread that fails. This leaves none out.
FirstFailure::Finding FirstFailure::tryAllPositions(Int n) {
  const auto widthOf = [&](TermId id) { return (*ranges_)[id].high - (*ranges_)[id].low; };
  const auto widest = std::ranges::max_element(free_, {}, widthOf);
  if (widest == free_.end() || widthOf(*widest) == 0)
    return findWitness(n) ? Finding::Found : Finding::Undecided;
  if (++splits_ > kMostSplitsOfPositions) return Finding::Undecided;
  const Interval range = (*ranges_)[*widest];
  const Int middle = range.low + (range.high - range.low) / 2;
  for (const Interval half : {Interval{middle + 1, range.high}, Interval{range.low, middle}}) {
    const llvm::scope_exit restore([&, before = ranges_->mark()] { ranges_->undo(before); });
    if (!ranges_->tryNarrow(*widest, half)) continue;
    if (const Finding finding = tryAllPositions(n); finding != Finding::None) return finding;
  }
  return Finding::None;
}

std::optional<Int> FirstFailure::search(Interval sizes) {
  if (abandonedFrom_) return std::nullopt;
  if (++parts_ > kMostParts || undecided_ >= kMostUndecidedSizes) {
    abandonedFrom_ = sizes.low;
    return std::nullopt;
  }
  const llvm::scope_exit restore([&, before = ranges_->mark()] { ranges_->undo(before); });
  if (!enter(sizes) || !mayFail()) return std::nullopt;
  if (sizes.low < sizes.high) {
    const Int middle = middleOf(sizes);
    const std::optional<Int> first = search({sizes.low, middle});
    return first ? first : search({middle + 1, sizes.high});
  }
  const Int n = sizes.low;
  if (findWitness(n)) return n;
  Finding finding = Finding::None;
  splits_ = 0;
  trial_->inEachWindow([&] {
    if (finding != Finding::Found)
      if (const Finding own = tryAllPositions(n); own != Finding::None) finding = own;
  });
  if (finding == Finding::Found) return n;
  if (finding == Finding::Undecided && !trial_->proves()) {
    undecidedFrom_ = undecidedFrom_.value_or(n);
    ++undecided_;
  }
  return std::nullopt;
}

/// Where ranges say nothing, witnesses alone give a size that fails, though maybe not the first.
std::optional<Int> FirstFailure::sample(Interval sizes) {
  const auto fails = [&](Int n) {
    const llvm::scope_exit restore([&, before = ranges_->mark()] { ranges_->undo(before); });
    return enter(Interval::point(n)) && mayFail() && findWitness(n);
  };
  Int passes = sizes.low - 1;
  Int failing = sizes.low;
  while (!fails(failing)) {
    if (failing == sizes.high) return std::nullopt;
    passes = std::exchange(failing, std::min(failing * 4, sizes.high));
  }
  while (failing - passes > 1) {
    const Int middle = passes + (failing - passes) / 2;
    (fails(middle) ? failing : passes) = middle;
  }
  return failing;
}

Bounds::Result FirstFailure::findFailure(Ranges& ranges, const Trial& trial) {
  ranges_ = &ranges;
  trial_ = &trial;
  const Problem& problem = *problem_;
  const std::vector<bool> cone = problem.coneOf(problem.subject());
  for (TermId id = 0; id < ranges.size(); ++id) {
    if (problem[id].op != Op::Input) continue;
    const ValueId input = problem[id].input;
    const InputKind kind = problem.program()[input].kind;
    const bool isFree =
        isCoordinate(kind) ||
        (kind == InputKind::Unknown && unknowns_ == Unknowns::Free && !calls_.isGrown(input));
    const std::optional<Interval> range = isFree ? std::nullopt : calls_.rangeOf(input, sizes_);
    if (range && !ranges.tryNarrow(id, *range)) return {.isRuledOut = true};
    if (range && !range->isPoint()) growing_.push_back(id);
    if (cone[id]) free_.push_back(id);
  }
  std::optional<Int> first = search(sizes_);
  if (!first && (undecidedFrom_ || abandonedFrom_)) {
    const Interval rest{undecidedFrom_.value_or(abandonedFrom_.value_or(0)), sizes_.high};
    const Ranges::Mark before = ranges.mark();
    const bool isProved = !enter(rest) || trial.proves();
    ranges.undo(before);
    undecidedFrom_ = isProved ? std::nullopt : std::optional(rest.low);
    if (!isProved && abandonedFrom_) first = sample({*abandonedFrom_, sizes_.high});
  }
  if (!first) return {.isRuledOut = !undecidedFrom_};
  return {BreakingCall{.firstFailing = *first}};
}

}  // namespace widthlint::limits
