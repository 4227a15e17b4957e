#include "checks/analysis/Examiner.h"

#include "checks/analysis/Examination.h"
#include "checks/analysis/FaultyValues.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Whether more effort could not improve on it.
bool isSettled(const Answer& answer, bool wantsAnyWitness) {
  if (answer.verdict == Verdict::Safe || answer.verdict == Verdict::WithinBounds) return true;
  return answer.isSafeWithinBounds && (answer.witness || !wantsAnyWitness);
}

}  // namespace

Examiner::Examiner(const Program& program)
    : program_(program),
      unguarded_(program.values.size()),
      mayGoWrong_(program.values.size()),
      guards_(program) {
  Traversal traversal(program.values);
  const auto compute = [&](ValueId id) {
    const Value& value = program[id];
    unguarded_[id] = rangeFromOperands(program, id, [&](ValueId used) { return unguarded_[used]; });
    // A bounds test has sinks of its own.
    mayGoWrong_[id] = !value.isBoundsTest &&
                      ((canWrap(program, id) && !unguarded_[id].within(Interval::of(value.type))) ||
                       std::ranges::any_of(operandsOf(value),
                                           [&](ValueId used) { return mayGoWrong_.test(used); }));
  };
  for (const Sink& sink : program.sinks) traversal.visit(sink.value, compute);
  for (const auto& [variable, update] : program.unsolved) traversal.visit(update.next, compute);
}

bool Examiner::isOpen(Question question, const Sink& sink, ValueId subject) const {
  return !faultyValues(question, program_, sink, subject, unguarded_[subject]).empty();
}

Answer Examiner::findCall(Question question, const Sink& sink, const Obligation& subject,
                          Bounds& bounds, bool describes) {
  Examination examination(program_, question, sink, subject, guards_.guardsOf(sink), bounds);
  Answer answer = examination.findCall(
      faultyValues(question, program_, sink, subject.value, unguarded_[subject.value]));
  if (answer.call && describes) examination.describe(answer, narrowSteps_);
  answer.work = examination.work();
  return answer;
}

bool Examiner::failsHugeBound(const Sink& sink, const Answer& answer) {
  const std::vector<ValueId> bounds = guards_.hugeBoundsOf(sink);
  if (!answer.witness || bounds.empty()) return false;
  const Excerpt whole = excerptOf(program_, sink, bounds);
  std::vector<Evaluation> values(whole.chain.nodes.size());
  for (const auto [input, node] : answer.excerpt.inputs)
    if (const auto same = whole.nodeOf.find(input); same != whole.nodeOf.end()) {
      const Int value = answer.witness->inputs.at(answer.excerpt.chain.nodes[node].name);
      values[same->second] = {value, value};
    }
  update(whole.chain, values);
  return llvm::any_of(whole.chain.guards, [&](ValueId test) { return values[test].machine == 0; });
}

const Examiner::Path& Examiner::pathOf(const Sink& sink) {
  if (path_.value == sink.value && path_.last == sink.guard) return path_;
  path_ = {sink.value, sink.guard, guards_.guardsOf(sink)};
  path_.related = guards_.relatedTo(sink.value, path_.guards);
  return path_;
}

size_t Examiner::hashOf(Question question, const Sink& sink, const Obligation& subject) {
  llvm::hash_code hash =
      llvm::hash_combine(question, sink.elementSize, guards_.shapeOf(subject.value),
                         guards_.shapeOf(sink.value), guards_.shapeOf(sink.context));
  for (const ValueId guard : pathOf(sink).related)
    hash = llvm::hash_combine(hash, guards_.shapeOf(guard));
  for (const Condition& condition : subject.conditions)
    hash = llvm::hash_combine(hash, guards_.shapeOf(condition.value), condition.holds);
  return hash >> 1;  // A set keeps the two highest keys for itself.
}

Answer Examiner::prove(Question question, const Sink& sink, const Obligation& subject,
                       Bounds& bounds, Memo& memo, Attempt last) {
  const std::vector<Interval> windows =
      faultyValues(question, program_, sink, subject.value, unguarded_[subject.value]);
  const Path& path = pathOf(sink);
  size_t work = 0;
  const auto holds = [&](const std::vector<ValueId>& under, bool triesBounds, Attempt attempt) {
    Examination examination(program_, question, sink, subject, under, bounds);
    const Answer answer = examination.decide(windows, memo, Goal::Proof, triesBounds, attempt);
    work += examination.work();
    return answer.verdict == Verdict::Safe;
  };
  const bool isSafe = holds(path.related, true, Attempt::Quick) ||
                      (path.related != path.guards && holds(path.guards, false, Attempt::Quick)) ||
                      (last == Attempt::Thorough && holds(path.related, true, last));
  return {.verdict = isSafe ? Verdict::Safe : Verdict::NotAsked, .work = work};
}

bool Examiner::needsLowerEnd(const Sink& sink, ValueId subject) const {
  const Int least = program_[subject].type.min();
  return unguarded_[subject].low < least &&
         llvm::is_contained(
             faultyValues(Question::Wraps, program_, sink, subject, unguarded_[subject]),
             Interval::atMost(least - 1));
}

Answer Examiner::proveUnder(GuardId guard, const Obligation& subject, bool hasLowerEnd,
                            Bounds& bounds, Memo& memo) {
  const IntType type = program_[subject.value].type;
  std::vector<Interval> windows{Interval::atLeast(type.max() + 1)};
  if (hasLowerEnd) windows.push_back(Interval::atMost(type.min() - 1));
  const Sink sink{.kind = SinkKind::Size, .value = subject.value, .guard = guard};
  // No loop's exit counts, since some of the sinks may lie inside that loop.
  Examination examination(program_, Question::Wraps, sink, subject,
                          guards_.relatedTo(sink.value, guards_.guardsOf(sink.value, guard)),
                          bounds);
  Answer answer = examination.decide(windows, memo, Goal::Proof, true, Attempt::Quick);
  answer.work = examination.work();
  return answer;
}

Answer Examiner::ask(Question question, const Sink& sink, const Obligation& subject, Bounds& bounds,
                     Memo& memo, Request request) {
  const std::vector<Interval> windows =
      faultyValues(question, program_, sink, subject.value, unguarded_[subject.value]);
  if (windows.empty()) return {};
  const std::vector<ValueId>& guards = pathOf(sink).guards;
  const std::vector<ValueId>& related = pathOf(sink).related;
  const bool hasUnrelated = related != guards;
  const bool wantsAny = request.wantsAnyWitness;
  const size_t hash = request.failed ? hashOf(question, sink, subject) : 0;
  if (!wantsAny && request.failed && request.failed->contains(hash))
    return {.verdict = Verdict::NotAsked, .isRepeat = true};
  bool usedUnrelated = false;
  size_t work = 0;
  std::optional<Examination> examination;
  const auto decide = [&](const std::vector<ValueId>& under, Goal goal, bool mayBeSafe,
                          Attempt attempt) {
    if (examination) work += examination->work();
    examination.emplace(program_, question, sink, subject, under, bounds);
    return examination->decide(windows, memo, goal, mayBeSafe, attempt);
  };
  const auto tryOnce = [&](Attempt attempt) {
    if (hasUnrelated) {
      Answer answer =
          decide(related, wantsAny ? Goal::Proof : Goal::OrdinaryVerdict, wantsAny, attempt);
      if (answer.verdict == Verdict::Safe || (answer.verdict == Verdict::NotAsked && !wantsAny))
        return answer;
    }
    usedUnrelated = hasUnrelated;
    return decide(guards, wantsAny ? Goal::AnyWitness : Goal::OrdinaryWitness,
                  wantsAny && !hasUnrelated, attempt);
  };
  Answer answer = tryOnce(Attempt::Quick);
  if (request.last == Attempt::Thorough && !isSettled(answer, wantsAny))
    answer = tryOnce(Attempt::Thorough);
  const bool hasFailed = answer.verdict != Verdict::Safe && answer.verdict != Verdict::WithinBounds;
  if (request.failed && hasFailed && !usedUnrelated) request.failed->insert(hash);
  // Marking a fault's steps has its own bound, and must not leave other questions undecided.
  answer.work = work + examination->work();
  if (answer.verdict != Verdict::Safe && answer.verdict != Verdict::NotAsked)
    examination->describe(answer, narrowSteps_);
  return answer;
}

}  // namespace widthlint
