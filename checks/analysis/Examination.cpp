#include "checks/analysis/Examination.h"

#include "checks/analysis/Loops.h"
#include "checks/analysis/Search.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {
namespace {

/// Steps for one search. One that fails takes them all, and leaves its question undecided.
constexpr size_t kMostSearchWork = 80'000;
/// Such a witness only adds sizes to a `low` finding. Four times the steps find one in twenty more.
constexpr size_t kMostWorkBeyondBounds = 6000;
/// With all sizes fixed, only the positions are left.
constexpr size_t kMostWorkInOneCall = 3000;
/// What building a term costs, in steps of `Ranges`.
constexpr size_t kWorkPerTerm = 16;

bool isTest(const Sink& sink) {
  return sink.kind == SinkKind::BoundsTest || sink.kind == SinkKind::LoopStep;
}

}  // namespace

Examination::Examination(const Program& program, Question question, const Sink& sink,
                         const Obligation& subject, std::vector<ValueId> guards, Bounds& bounds)
    : program_(program),
      question_(question),
      sink_(sink),
      subject_(subject.value),
      guards_(std::move(guards)),
      bounds_(bounds),
      problem_(program, subject.value) {
  for (const ValueId guard : guards_) problem_.require({guard});
  for (const Condition& condition : subject.conditions) problem_.require(condition);
  sinkTerm_ = problem_.ideal(sink.value);
  if (isTest(sink)) inBounds_ = problem_.ideal(sink.context);
  roots_ = guards_;
  llvm::append_values(roots_, subject_, sink.value);
  facts_ = bounds.facts(query(), problem_);
}

Answer Examination::decide(const std::vector<Interval>& faulty, Memo& memo, Goal goal,
                           bool mayBeSafe, Attempt attempt) {
  attempt_ = attempt;
  KeyBuilder key;
  key.add(Int{mayBeSafe});
  key.add(static_cast<Int>(attempt));
  key.add(problem_);
  key.add(facts_);
  for (const Interval window : faulty) key.add(window);
  const auto [unproved, isNew] = memo.unproved.try_emplace(key.key(), faulty);
  std::vector<Interval>& windows = unproved->second;
  if (windows.empty()) return {};
  if (!isNew && goal == Goal::Proof) return {Verdict::NotAsked};
  startRanges(windows);
  const bool isHuge = problem_.isHuge();
  if (isNew && mayBeSafe && !isHuge) eraseProved(windows);
  if (windows.empty()) return {};
  if (isHuge) return {goal == Goal::AnyWitness ? Verdict::Undecided : Verdict::NotAsked};
  if (goal == Goal::Proof) return {Verdict::NotAsked};

  const Ranges::Mark unbounded = ranges_->mark();
  keepOrdinary(goal);
  KeyBuilder call;
  call.add(problem_);
  call.add(facts_);
  call.add(limits_);
  for (const Interval window : windows) call.add(window);
  for (const Int part : {static_cast<Int>(question_), Int{sinkTerm_}, Int{inBounds_.value_or(0)}})
    call.add(part);
  for (const Int part : bounds_.signature()) call.add(part);
  auto entry = memo.searches.find(call.key());
  if (entry == memo.searches.end()) {
    Bounds::Result result = searchWithinBounds(windows);
    if (result.fits)
      return {.verdict = Verdict::WithinBounds, .witness = witness_, .call = result.call};
    if (result.call && goal != Goal::AnyWitness)
      return {.verdict = Verdict::NotAsked, .isSafeWithinBounds = true, .call = result.call};
    if (result.call)
      return {.verdict = Verdict::BeyondBounds,
              .isSafeWithinBounds = true,
              .witness = witness_,
              .call = result.call};
    entry = memo.searches.try_emplace(call.key(), std::nullopt, result.isRuledOut).first;
  }
  Memo::Search& search = entry->second;
  if (goal != Goal::AnyWitness)
    return {.verdict = Verdict::NotAsked, .isSafeWithinBounds = search.isSafeWithinBounds};
  ranges_->undo(unbounded);
  // An equal question may differ in what the key leaves out, such as the loops that it lies in.
  if (search.inputs ? !repeat(search) : !search.wentBeyond) searchBeyondBounds(windows, search);
  return {.verdict = witness_ ? Verdict::BeyondBounds : Verdict::Undecided,
          .passed = passedLimit_,
          .needsReleaseBuild = needsReleaseBuild_,
          .isSafeWithinBounds = search.isSafeWithinBounds,
          .witness = std::move(witness_)};
}

Answer Examination::findCall(std::vector<Interval> windows) {
  startRanges(windows);
  if (windows.empty()) return {};
  const Bounds::Result result = askBounds(windows);
  if (!result.call) return {result.isRuledOut ? Verdict::Safe : Verdict::Undecided};
  return {.verdict = Verdict::WithinBounds, .witness = witness_, .call = result.call};
}

void Examination::describe(Answer& answer, NarrowSteps& narrowSteps) {
  if (excerpt_.chain.nodes.empty()) excerpt_ = excerptOf(program_, sink_, guards_);
  const auto atWitness = [&](ValueId id) {
    return replayed_.empty() ? Evaluation() : replayed_[excerpt_.nodeOf.at(id)];
  };
  if (question_ == Question::Wraps)
    answer.narrow = narrowSteps.find(
        problem_, *ranges_, sink_, [&](ValueId id) { return atWitness(id).ideal; },
        answer.witness ? Attempt::Thorough : Attempt::Quick);
  const auto wrapped = std::ranges::find_if(answer.narrow, [&](ValueId id) {
    return program_[id].origin != kNoOrigin && program_[id].op != Op::Counter &&
           atWitness(id).machine != atWitness(id).ideal;
  });
  if (wrapped != answer.narrow.end()) answer.firstWrapped = *wrapped;
  answer.excerpt = std::move(excerpt_);
}

size_t Examination::work() const {
  return (ranges_ ? ranges_->work() : 0) + kWorkPerTerm * problem_.terms().size();
}

void Examination::startRanges(std::vector<Interval>& windows) {
  ranges_.emplace(problem_);
  for (const Limit& fact : facts_)
    if (!ranges_->tryNarrow(fact.term, Interval::atMost(fact.most))) windows.clear();
  std::erase_if(windows,
                [&](Interval window) { return !ranges_->allows(problem_.subject(), window); });
}

void Examination::eraseProved(std::vector<Interval>& windows) {
  std::erase_if(windows, [&](Interval window) {
    return !ranges_->allows(problem_.subject(), window) ||
           provesOutside(problem_, *ranges_, problem_.subject(), window, attempt_);
  });
}

/// False if the program has no assertion or exception that bears on the question.
bool Examination::keepAssertions() {
  bool hasAny = false;
  for (TermId id = 0; id < ranges_->size(); ++id)
    if (problem_[id].op == Op::Input && isOrdinarilyFalse(program_[problem_[id].input].kind)) {
      ranges_->tryNarrow(id, Interval::point(0));
      hasAny = true;
    }
  return hasAny;
}

bool Examination::isRelease(TermId id) const {
  return problem_[id].op == Op::Input && program_[problem_[id].input].kind == InputKind::Release;
}

void Examination::keepOrdinary(Goal goal) {
  keepAssertions();
  Bounds::Query asked = query();
  asked.wantsCheapest = goal != Goal::OrdinaryVerdict;
  asked.wantsAny = goal == Goal::AnyWitness;
  for (const Limit& limit : bounds_.ordinary(asked, problem_, *ranges_))
    if (ranges_->tryNarrow(limit.term, Interval::atMost(limit.most))) limits_.push_back(limit);
  if (question_ == Question::IsZero) blameOnlyResources();
}

Bounds::Result Examination::searchWithinBounds(std::vector<Interval> windows) {
  std::erase_if(windows,
                [&](Interval window) { return !ranges_->allows(problem_.subject(), window); });
  if (windows.empty()) return {.isRuledOut = true};
  // A zero divisor and a broken contract need no large size.
  if (question_ != Question::Wraps && sink_.kind != SinkKind::Launch) {
    eraseProved(windows);
    return {.fits = findWitness(windows, kMostSearchWork), .isRuledOut = windows.empty()};
  }
  Bounds::Result result = askBounds(windows);
  if (!result.call && !result.isRuledOut) {
    eraseProved(windows);
    result.isRuledOut = windows.empty();
  }
  return result;
}

Bounds::Result Examination::askBounds(const std::vector<Interval>& windows) {
  const auto inEachWindow = [&](llvm::function_ref<void()> visit) {
    for (const Interval window : windows) {
      const Ranges::Mark before = ranges_->mark();
      if (ranges_->tryNarrow(problem_.subject(), window)) visit();
      ranges_->undo(before);
    }
  };
  const auto find = [&](Bounds::Trial::Settle settle, Bounds::Trial::ValueOf valueOf) {
    const llvm::SaveAndRestore others(valueOf_, valueOf);
    const bool isFound = findWitness(windows, kMostWorkInOneCall, [&] { settle(true); }) ||
                         findWitness(windows, kMostWorkInOneCall, [&] { settle(false); });
    return isFound && witness_ ? std::optional(witness_->intended) : std::nullopt;
  };
  const auto inWitness = [&](ValueId input) {
    const auto node = excerpt_.nodeOf.find(input);
    const bool isUsed = node != excerpt_.nodeOf.end() && problem_.find(input);
    return isUsed ? replayed_[node->second].ideal : std::nullopt;
  };
  const auto proves = [&] {
    std::vector<Interval> open = windows;
    if (!problem_.isHuge()) eraseProved(open);
    return open.empty();
  };
  return bounds_.findFailure(*ranges_, {inEachWindow, find, inWitness, proves});
}

/// A witness that passes the assertions comes first.
void Examination::searchBeyondBounds(const std::vector<Interval>& windows, Memo::Search& search) {
  const Ranges::Mark before = ranges_->mark();
  if (keepAssertions()) {
    std::vector<Interval> open = windows;
    eraseProved(open);
    findWitness(open, kMostWorkBeyondBounds);
    ranges_->undo(before);
  }
  if (!witness_) findWitness(windows, kMostWorkBeyondBounds);
  search.wentBeyond = true;
  search.inputs = witness_ ? std::optional(inputs_) : std::nullopt;
}

/// Tries the witness of an equal question.
bool Examination::repeat(const Memo::Search& search) {
  const Ranges::Mark before = ranges_->mark();
  auto input = search.inputs->begin();
  bool fits = true;
  for (TermId id = 0; fits && id < ranges_->size(); ++id)
    fits = problem_[id].op != Op::Input || ranges_->tryNarrow(id, Interval::point(*input++));
  fits = fits && replay();
  ranges_->undo(before);
  return fits;
}

bool Examination::findWitness(const std::vector<Interval>& windows, size_t mostWork,
                              llvm::function_ref<void()> settle) {
  const Int period = powerOfTwo(program_[subject_].type.bits);
  for (const Interval window : windows) {
    if (searchIn(window, mostWork, settle)) return true;
    // A guard may reject the negative value just past the limit, and let a full turn through.
    const bool canTurn = question_ == Question::Wraps && window.high == kInfinity;
    if (canTurn && searchIn({period + 1, period + period / 4}, mostWork, settle)) return true;
  }
  return false;
}

bool Examination::searchIn(Interval window, size_t mostWork, llvm::function_ref<void()> settle) {
  const Ranges::Mark before = ranges_->mark();
  const auto search = [&] {
    if (settle) settle();
    return searchInputs(problem_, *ranges_, [&] { return replay(); }, mostWork);
  };
  bool found = false;
  if (ranges_->tryNarrow(problem_.subject(), window)) {
    keepWrapVisible();
    const Ranges::Mark inWindow = ranges_->mark();
    found = (!inBounds_ || ranges_->tryNarrow(*inBounds_, Interval::point(1))) && search();
    ranges_->undo(inWindow);
    // The other way for a test to fail: it lets in a thread that lies past the end.
    if (!found && inBounds_ && ranges_->tryNarrow(*inBounds_, Interval::point(0))) found = search();
  }
  ranges_->undo(before);
  return found;
}

/// Where a resource can be 0, the sizes beside it are taken not to be.
void Examination::blameOnlyResources() {
  const std::vector<bool> cone = problem_.coneOf(problem_.subject());
  std::vector<TermId> sizes;
  bool hasResource = false;
  for (TermId id = 0; id < cone.size(); ++id) {
    if (!cone[id] || problem_[id].op != Op::Input) continue;
    const Value& input = program_[problem_[id].input];
    hasResource |= isResource(input.kind) && input.low == 0;
    if (!isResource(input.kind) && !input.type.isBool()) sizes.push_back(id);
  }
  if (hasResource)
    for (const TermId id : sizes) ranges_->tryNarrow(id, Interval::atLeast(1));
}

bool Examination::isAddend(TermId id, int depth) const {
  const Term& term = problem_[id];
  return id == problem_.subject() ||
         (term.op == Op::Add && depth > 0 && id > problem_.subject() &&
          (isAddend(term.operands[0], depth - 1) || isAddend(term.operands[1], depth - 1)));
}

/// The search likes small values, but a factor of 0 or a modulus of 2 would hide the wrap.
void Examination::keepWrapVisible() {
  if (isAddend(sinkTerm_, 6)) return;
  const std::vector<bool> cone = problem_.coneOf(sinkTerm_);
  std::vector<bool> carries(cone.size());
  carries[problem_.subject()] = true;
  for (TermId id = problem_.subject() + 1; id <= sinkTerm_; ++id) {
    const Term& term = problem_[id];
    for (unsigned index = 0; index < term.arity(); ++index)
      carries[id] = carries[id] || carries[term.operands[index]];
    if (!cone[id] || !carries[id] || term.arity() != 2) continue;
    const bool leftCarries = carries[term.operands[0]];
    const TermId other = term.operands[leftCarries ? 1 : 0];
    if (carries[other] || (*ranges_)[other].low < 0) continue;
    if (term.op == Op::Mul || term.op == Op::Div) ranges_->tryNarrow(other, Interval::atLeast(1));
    if (term.op == Op::Rem)
      ranges_->tryNarrow(other, leftCarries ? Interval::point(3) : Interval::atLeast(1));
  }
}

bool Examination::replay() {
  if (excerpt_.chain.nodes.empty()) excerpt_ = excerptOf(program_, sink_, guards_);
  const Chain& chain = excerpt_.chain;
  std::vector<Evaluation> values(chain.nodes.size());
  for (const auto [id, node] : excerpt_.inputs) {
    const Value& input = chain.nodes[node];
    const std::optional<TermId> term = problem_.find(id);
    const std::optional<Int> value = term       ? (*ranges_)[*term].low
                                     : valueOf_ ? valueOf_(id)
                                                : std::nullopt;
    values[node].ideal = values[node].machine =
        value.value_or(std::clamp<Int>(1, input.low, input.high));
  }
  update(chain, values);
  ranges_->addWork(chain.nodes.size() / 4);
  const Evaluation& result = values[chain.sink.value];
  const auto isMet = [&](ValueId guard) {
    return values[guard].machine == 1 && values[guard].ideal;
  };
  if (!result.ideal || !result.machine || !std::ranges::all_of(chain.guards, isMet)) return false;
  if (!isFault(values) || !reachesIterations(program_, excerpt_, values)) return false;

  Witness witness;
  for (const auto [id, node] : excerpt_.inputs)
    witness.inputs[chain.nodes[node].name] = values[node].ideal.value_or(0);
  witness.intended = *result.ideal;
  witness.actual = *result.machine;
  witness_ = std::move(witness);
  replayed_ = values;
  inputs_.clear();
  for (TermId id = 0; id < ranges_->size(); ++id) {
    if (problem_[id].op == Op::Input) inputs_.push_back((*ranges_)[id].low);
    needsReleaseBuild_ |= isRelease(id) && (*ranges_)[id].low != 0;
  }
  for (const Limit& limit : limits_)
    if (!passedLimit_ && (*ranges_)[limit.term].low > limit.most) passedLimit_ = limit;
  if (std::optional<Launch>& launch = excerpt_.chain.launch)
    std::erase_if(launch->arguments, [&](const KernelArgument& argument) {
      return !values[argument.value].machine || !values[argument.value].ideal;
    });
  return true;
}

bool Examination::isFault(const std::vector<Evaluation>& values) const {
  const Sink& sink = excerpt_.chain.sink;
  const Evaluation& result = values[sink.value];
  if (program_[sink_.value].type == kUInt64 && result.ideal < 0) return false;
  if (question_ == Question::IsZero) return result.machine == 0;
  if (question_ == Question::PassesLimit)
    return result.machine == result.ideal && result.machine > sink.limit;
  const Evaluation& subject = values[excerpt_.nodeOf.at(subject_)];
  if (result.machine == result.ideal || subject.machine == subject.ideal) return false;
  return !isTest(sink) || values[sink.context].machine == 1 || values[sink.context].ideal == 1;
}

}  // namespace widthlint
