#include "checks/sizes/Growth.h"

#include "checks/model/Traversal.h"
#include "checks/sizes/Attempt.h"
#include "checks/sizes/Positions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {
namespace {

using Kind = Role::Kind;

/// These bound the search for one breaking call. Past them, the cheapest so far stands.
constexpr size_t kMostSizes = 48;
constexpr size_t kMostCandidates = 8;
constexpr size_t kMostWork = 400'000;
/// After this many plans without a witness, each further one gets one search instead of four.
constexpr unsigned kMostFailedPlans = 2;

}  // namespace

Growth::Growth(const Roles& roles, const Bounds::Query& query, const Problem& problem, Int budget)
    : roles_(roles),
      program_(problem.program()),
      query_(query),
      problem_(problem),
      budget_(budget) {
  collectSizes();
  hasGuesses_ = llvm::any_of(problem.terms(), [&](const Term& term) {
    if (term.op != Op::Input) return false;
    const Value& value = program_[term.input];
    return !value.type.isBool() &&
           (value.kind == InputKind::Unknown || value.kind == InputKind::Table);
  });
}

/// The only size of an allocation or a grid is a flat count, whatever its name leaves open.
Int Growth::mostOf(ValueId size) const {
  const Role& role = roles_[size];
  const bool sizesWork =
      query_.sink.kind == SinkKind::Launch ||
      (query_.sink.kind == SinkKind::Allocation && program_.isTruncation(problem_.subjectValue()));
  const bool isFlatCount = sizesWork && sizes_.size() == 1 && role.is(Kind::Grows) &&
                           !role.hasEvidence && program_[size].kind == InputKind::Parameter;
  return isFlatCount ? kOnlyMemory : role.magnitudes.most;
}

void Growth::collectSizes() {
  const Structure& structure = roles_.structure();
  const Buffers& buffers = roles_.buffers();
  llvm::SetVector<ValueId> behind;
  behind.insert_range(buffers.inputsBehind(problem_.subjectValue()));
  llvm::copy_if(behind, std::back_inserter(leading_),
                [&](ValueId id) { return roles_[id].is(Kind::Stride); });
  countsRows_ =
      leading_.empty() && llvm::all_of(behind, [&](ValueId id) {
        const Role& role = roles_[id];
        return role.is(Kind::Free) || role.is(Kind::Grid) ||
               (!isFromCaller(program_[id].kind) && program_[id].kind != InputKind::Table) ||
               role.meaning == Meaning::Length || role.meaning == Meaning::Batch ||
               role.meaning == Meaning::Heads;
      });
  // A position may be tested only once it is part of a sum.
  if (query_.sink.kind == SinkKind::BoundsTest || query_.sink.kind == SinkKind::LoopStep)
    for (const ValueId side : operandsOf(program_[program_.skipNots(query_.sink.context)]))
      behind.insert_range(buffers.inputsBehind(side));
  else if (query_.sink.kind == SinkKind::Access)
    for (const Bound& bound : structure.boundsOf(program_.skipConversions(query_.sink.value)))
      behind.insert_range(buffers.inputsBehind(bound.size));
  for (size_t next = 0; next < behind.size() && behind.size() < kMostSizes; ++next) {
    const ValueId id = behind[next];
    const Role& role = roles_[id];
    if (!role.is(Kind::Stride)) continue;
    for (const ValueId member : structure.tensorOf(id))
      if (const Axis axis = program_[member].axis;
          isExtent(axis.measure) && axis.position != 0 && axis.position != Axis::kAnywhere)
        behind.insert_range(buffers.inputsBehind(member));
    for (const unsigned address : buffers.scaledBy(id).take_front(2))
      for (const Addend& addend : buffers.addresses()[address].addends) {
        behind.insert_range(buffers.inputsBehind(addend.value));
        if (addend.times != kNoValue) behind.insert_range(buffers.inputsBehind(addend.times));
      }
  }
  // A guard may move the axis that another one follows.
  for (size_t next = 0, count = behind.size(); next < count; ++next)
    behind.insert(roles_.leadingTwinOf(behind[next]));
  for (const ValueId id : behind) {
    const Role& role = roles_[id];
    if (!role.is(Kind::Free))
      (role.is(Kind::Stride) || role.is(Kind::Grid) ? derived_ : sizes_).push_back(id);
  }
  // Of two sizes that must be equal, the one with a stated range gives the value.
  std::ranges::sort(sizes_, {}, [&](ValueId id) {
    return std::tuple(!roles_[id].meaning, roles_.leadingTwinOf(id) != id, id);
  });
  for (const Term& term : problem_.terms())
    if (term.op == Op::Input && !behind.contains(term.input) && !roles_[term.input].is(Kind::Free))
      others_.push_back(term.input);
  for (const auto [id, term] : llvm::enumerate(problem_.terms()))
    if (term.op == Op::Input && roles_[term.input].is(Kind::Free) &&
        !isCoordinate(program_[term.input].kind))
      free_.push_back(id);
  // Strides and grids follow from the sizes, so they are fixed last.
  constexpr std::array kOrder{Kind::Grows, Kind::Ordinary, Kind::Stride, Kind::Grid};
  std::ranges::sort(others_, {},
                    [&](ValueId id) { return std::pair(llvm::find(kOrder, roles_[id].kind), id); });
}

std::optional<Growth::Failure> Growth::grow(const Plan& plan, bool isExact) {
  Attempt attempt(*this, plan);
  if (plan.grown.empty()) return attempt.needsGuess() ? std::nullopt : attempt.confirm(0);
  Interval valid = attempt.valid();
  const std::optional<Interval> possible = attempt.possible();
  if (!possible || possible->low > valid.high) return std::nullopt;
  valid.high = std::min(valid.high, possible->high);
  if (attempt.estimate(valid.high) == Outcome::TooSmall) return std::nullopt;

  // Past some size a guard may reject the call, so the search comes from below.
  Int passes = possible->low - 1;
  Int reaches = possible->low;
  while (attempt.estimate(reaches) == Outcome::TooSmall && reaches < valid.high)
    passes = std::exchange(reaches, std::min(std::max<Int>(reaches, 1) * 16, valid.high));
  const auto isClose = [&](Int a, Int b) {
    return b - a <= (isExact ? 1 : std::max<Int>(a / 16, 1));
  };
  while (!isClose(passes, reaches)) {
    const Int middle = passes + (reaches - passes) / 2;
    (attempt.estimate(middle) == Outcome::TooSmall ? passes : reaches) = middle;
  }

  // Most of the time goes into witnesses, and none can make a call fit.
  if (!isExact && reaches > std::max<Int>(valid.low, 1))
    if (std::optional<Failure> supposed = attempt.suppose(reaches);
        supposed && supposed->bytes > budget_)
      return isValid(*supposed) ? supposed : std::nullopt;

  // Ranges overestimate what a size can reach.
  std::optional<Failure> failure;
  // A search that finds nothing takes all its steps, and other plans mostly fare the same.
  const bool isWary = !isExact && failedPlans_ >= kMostFailedPlans;
  if (isWary && reaches <= std::max<Int>(valid.low, 1)) return std::nullopt;
  const Int estimated = reaches;
  using Margins = llvm::SmallVector<Int, 4>;
  for (const Int more :
       isWary ? Margins{reaches + 1} : Margins{0, reaches / 64 + 1, reaches + 1, 7 * reaches}) {
    const Int value = std::min(reaches + more, valid.high);
    if (value <= passes || attempt.estimate(value) == Outcome::Invalid) continue;
    failure = attempt.confirm(value);
    if (failure) {
      reaches = value;
      break;
    }
    passes = value;
    isUnsure_ = true;
  }
  failedPlans_ += !failure && passes >= estimated;
  while (failure && !isClose(passes, reaches) && ranges_->work() < lastStep_) {
    const Int middle = passes + (reaches - passes) / 2;
    std::optional<Failure> earlier = attempt.confirm(middle);
    (earlier ? reaches : passes) = middle;
    if (earlier) failure = std::move(earlier);
  }
  if (!failure || !isValid(*failure)) return std::nullopt;
  failure->isAtAnySize = reaches <= std::max<Int>(valid.low, 1);
  // Code that failed for every input would not be in use, so a guess must be wrong.
  return failure->isAtAnySize && !failure->followsFromSizes ? std::nullopt : failure;
}

bool Growth::isValid(const Failure& failure) const {
  return llvm::none_of(failure.sizes, [&](const auto& entry) {
    const auto [size, value] = entry;
    const bool isGrown = llvm::is_contained(failure.plan.grown, size);
    if (roles_[size].meaning == Meaning::Worker &&
        value > roles_[size].magnitudes.at(failure.plan.profile.scale))
      return true;
    // With an empty mask, the guards push another size as far as the wrap that gets through it.
    const bool isPushed = value > roles_[size].magnitudes.at(Scale::Large);
    return ((isGrown || isPushed) && passesEndOfAxis(roles_, failure.sizes, size)) ||
           (isGrown && overfillsSharedMemory(roles_, query_.sink, size, value));
  });
}

bool Growth::isBetter(const Failure& a, const std::optional<Failure>& b) const {
  if (!b || (a.bytes <= budget_) != (b->bytes <= budget_)) return !b || a.bytes <= budget_;
  // Another size was too large to begin with, and is the one to name.
  if (a.isAtAnySize != b->isAtAnySize) return b->isAtAnySize;
  // Footprints are estimates, so the earlier plan stays unless it is clearly larger.
  return a.bytes < b->bytes - b->bytes / 3;
}

std::optional<Growth::Failure> Growth::cheapestIn(Profile profile) {
  const auto rankOf = [&](ValueId id) {
    const Role& role = roles_[id];
    const bool isEntry = program_[id].kind == InputKind::Table;
    return role.is(Kind::Grows) ? (role.hasEvidence && !isEntry ? 0 : 1) : 2;
  };

  std::vector<ValueId> candidates;
  llvm::copy_if(sizes_, std::back_inserter(candidates), [&](ValueId id) {
    const Magnitudes& magnitudes = roles_[id].magnitudes;
    // In a valid table, an entry passes the test that it meets.
    if (program_[id].kind == InputKind::Table && query_.sink.kind == SinkKind::BoundsTest &&
        roles_.structure().isTested(id))
      return false;
    if (roles_[id].meaning == Meaning::Worker) return false;
    // A grid follows a size past its limit only if that size grows.
    return roles_[id].is(Kind::Grows) ||
           (query_.question == Question::Wraps && (!profile.hasFewRows || roles_[id].mayBeLength) &&
            program_[id].kind != InputKind::Tunable &&
            magnitudes.most > magnitudes.at(profile.scale));
  });
  Call call(roles_, profile, leading_);
  llvm::copy_if(leading_, std::back_inserter(candidates), [&](ValueId id) {
    return call.hidesAxes(id) && roles_.structure().spanOf(problem_.subjectValue()) != Span::Tile;
  });
  std::ranges::sort(candidates, {}, [&](ValueId id) { return std::pair(rankOf(id), id); });
  std::optional<Failure> best;
  for (const ValueId size : llvm::ArrayRef(candidates).take_front(kMostCandidates)) {
    if (best && best->bytes <= budget_ &&
        (!query_.wantsCheapest ||
         (!best->isAtAnySize && rankOf(size) > rankOf(best->plan.grown.front()))))
      break;
    if (ranges_->work() > lastStep_) {
      isUnsure_ = true;
      break;
    }
    if (std::optional<Failure> failure = grow({profile, {size}}, false);
        failure && isBetter(*failure, best))
      best = std::move(failure);
  }
  return candidates.empty() ? grow({profile}, false) : best;
}

/// For sizes that are one axis, although no guard says so: a grid's and that of the test in it.
std::optional<Growth::Failure> Growth::growTogether(Profile profile) {
  Plan plan{profile};
  llvm::copy_if(sizes_, std::back_inserter(plan.grown),
                [&](ValueId id) { return roles_[id].is(Kind::Grows); });
  std::optional<Failure> failure = plan.grown.size() > 1 ? grow(plan, false) : std::nullopt;
  for (size_t index = plan.grown.size(); failure && index-- > 0 && plan.grown.size() > 2;) {
    Plan fewer = plan;
    fewer.grown.erase(fewer.grown.begin() + static_cast<ptrdiff_t>(index));
    if (ranges_->work() > lastStep_) break;
    if (std::optional<Failure> smaller = grow(fewer, false)) {
      failure = std::move(smaller);
      plan = std::move(fewer);
    }
  }
  return failure;
}

Bounds::Result Growth::run(Ranges& ranges, const Bounds::Trial& trial) {
  ranges_ = &ranges;
  trial_ = &trial;
  lastStep_ = ranges.work() + kMostWork;
  std::optional<Failure> best;
  const auto needsMore = [&] { return !best || best->bytes > budget_; };
  const auto consider = [&](std::optional<Failure> failure) {
    if (failure && isBetter(*failure, best)) best = std::move(failure);
  };
  for (const Scale scale : {Scale::Usual, Scale::Small, Scale::Large}) {
    if (!needsMore()) break;
    std::optional<Failure> failure = cheapestIn({scale});
    const bool isTooLarge = failure && failure->bytes > budget_ && scale != Scale::Small;
    consider(std::move(failure));
    if (isTooLarge) consider(cheapestIn({.scale = scale, .hasFewRows = true}));
  }
  if (needsMore() && !leading_.empty()) consider(cheapestIn({Scale::Usual, true}));
  if (needsMore() && llvm::any_of(sizes_, [&](ValueId id) { return isSetting(id); }))
    consider(cheapestIn({.scale = Scale::Large, .hasOpenSettings = true, .hasFewRows = true}));
  if (!best) consider(growTogether({Scale::Usual}));
  if (!best) consider(growTogether({Scale::Large}));
  if (best && best->plan.grown.size() > 1 && needsMore()) consider(growTogether({Scale::Small}));
  if (!best) return {.isRuledOut = !isUnsure_};
  if (!query_.wantsCheapest || (needsMore() && !query_.wantsAny)) return {describe(*best)};

  const bool isSure = !isUnsure_;
  lastStep_ = ranges.work() + kMostWork;
  const Failure first = grow(best->plan, true).value_or(*best);
  if (!first.isConfirmed) return {.isRuledOut = isSure};
  Attempt(*this, first.plan).confirm(first.fails);
  return {describe(first)};
}

BreakingCall Growth::describe(const Failure& failure) const {
  const Plan& plan = failure.plan;
  BreakingCall call{
      .grows = plan.grown.empty() || failure.isAtAnySize ? kNoValue : plan.grown.front(),
      .firstFailing = failure.fails,
      .sizes = failure.sizes,
      .otherAxes = failure.otherAxes,
      .bytes = failure.bytes,
      .growsSeveral = plan.grown.size() > 1,
      .hasViews = plan.profile.hasViews,
      .layout = roles_.layout()};
  call.hasUsualSizes = llvm::all_of(failure.sizes, [&](const auto& size) {
    return llvm::is_contained(plan.grown, size.first) ||
           size.second <= roles_[size.first].magnitudes.at(Scale::Large);
  });
  if (call.growsSeveral) call.firstFailing = failure.sizes.at(plan.grown.front());
  return call;
}

}  // namespace widthlint
