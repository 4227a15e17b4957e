#include "checks/engine/Checker.h"

#include "checks/analysis/Hashes.h"
#include "checks/engine/Candidates.h"
#include "checks/engine/ClearCases.h"
#include "checks/engine/ProvedPaths.h"
#include "checks/explain/GuardHints.h"
#include "checks/explain/Positions.h"
#include "checks/grade/Levels.h"
#include "checks/model/Traversal.h"
#include "checks/rules/Questions.h"
#include "checks/sizes/Doubts.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// A step that the search cannot settle in this many contexts is reported as it stands.
constexpr unsigned kMostFailedSearches = 4;
/// Another element type may make a call fit, but a dispatch has few of them.
constexpr unsigned kMostExpensiveCalls = 12;
/// No element type makes up for this many times too much memory. Such a call counts for several.
constexpr unsigned kHopelessExcess = 16;
constexpr unsigned kWeightOfHopelessCall = 4;
constexpr unsigned kMostSearchesForAnyWitness = 2;
/// One that stayed open this often in its file gets only quick attempts from then on.
constexpr unsigned kMostFailedAttempts = 4;

/// Steps of reasoning for one program: about two seconds, and less as its file uses more. Past it,
/// a step of the source that has an answer is not asked about in further contexts, and past twice
/// that nothing is. Either is a gap.
size_t mostWorkAfter(size_t workInFile) {
  constexpr size_t kMostWork = 20'000'000;
  if (workInFile < 3 * kMostWork) return kMostWork;
  return workInFile < 6 * kMostWork ? kMostWork / 10 : kMostWork / 100;
}

auto rankOf(const Candidate& fault) {
  const bool isOrdinary = hasReason(fault.finding, ReasonKind::OrdinarySizes);
  return std::tuple(isOrdinary && !fault.isDoubted, fault.finding.witness.has_value(), isOrdinary,
                    fault.evidence);
}

}  // namespace

/// The check of one program.
class ProgramCheck {
 public:
  ProgramCheck(Checker& checker, Program& program, const OriginTable& origins,
               const std::optional<Reason>& doubt, SourceSteps& steps, CheckGoal goal)
      : checker_(checker),
        program_(program),
        origins_(origins),
        doubt_(doubt),
        steps_(steps),
        goal_(goal) {}

  Outcome run() && {
    const std::vector<Sink> updates = unsolvedUpdates(program_);
    std::map<OriginId, Safety> byOrigin;
    // A launch's sizes are few and cheap, so no hard kernel may use up the budget before them.
    std::vector<Sink*> ordered;
    for (const bool isLaunch : {true, false})
      for (Sink& sink : program_.sinks)
        if ((sink.kind == SinkKind::Launch) == isLaunch) ordered.push_back(&sink);
    for (Sink& sink : llvm::make_pointee_range(ordered)) {
      Safety safety = Safety::Safe;
      if (sink.isOpen && work_ > 3 * mostWork_ && examiner_.mayGoWrong(sink.value))
        safety = skipSink();
      else if (sink.isOpen)
        forEachQuestion(program_, examiner_, sink, work_,
                        [&](Question question, const Obligation& subject) {
                          safety = std::max(safety, examine(question, sink, subject, doubt_));
                        });
      if (sink.isOpen && sink.kind == SinkKind::Access)
        byOrigin[sink.origin] = std::max(byOrigin[sink.origin], safety);
      sink.isOpen = safety != Safety::Safe;
    }
    for (const Sink& update : updates) {
      if (work_ > 3 * mostWork_) {
        skipSink();
        break;
      }
      Safety safety = Safety::Safe;
      for (const Obligation& subject : obligationsOf(program_, update.value, &work_))
        if (!program_[subject.value].isSettled &&
            examiner_.isOpen(Question::Wraps, update, subject.value))
          safety = std::max(safety, examine(Question::Wraps, update, subject,
                                            doubt_.value_or(because(ReasonKind::UnsolvedLoop))));
      if (safety == Safety::Safe) continue;
      // The witness picks a value for the variable that no input need lead to.
      if (const auto access = byOrigin.find(update.origin); access != byOrigin.end())
        access->second = std::max(access->second, Safety::Unknown);
      for (Sink& sink : program_.sinks) sink.isOpen |= sink.origin == update.origin;
    }
    checker_.effort_.work += work_;
    hints_.finish(program_, outcome_.faults);
    settleProved();
    for (const auto& [origin, safety] : byOrigin)
      if (const Origin access = origins_.describe(origin); !access.thirdParty)
        addAccess(outcome_.accesses, access.site, safety);
    return std::move(outcome_);
  }

 private:
  using Step = SourceStep;

  Step& stepOf(Question question, const Sink& sink, const Obligation& subject) {
    const bool wraps = question == Question::Wraps;
    const Value& value = program_[subject.value];
    const OriginId origin = wraps && value.origin != kNoOrigin ? value.origin : sink.origin;
    const auto find = [&] {
      const std::string site =
          wraps ? keyOf(origins_.describe(origin)) : keyOf(origins_.describe(origin).site);
      const StepKey key{site + (wraps ? toString(value.type) : sink.target), sink.kind, question};
      return &steps_.try_emplace(key, key, site).first->second;
    };
    if (!wraps) return *find();
    Step*& step = wrappingSteps_[{origin, value.type.bits * 2U + value.type.isSigned,
                                  static_cast<unsigned>(sink.kind)}];
    if (!step) step = find();
    hints_.observe(step->site, {&sink, subject});
    return *step;
  }

  std::vector<Reason> doubtsAbout(Question question, const Sink& sink, ValueId subject,
                                  const std::optional<Reason>& given) {
    Traversal(program_.values).visit(sink.value, [&](ValueId) { work_ += kWorkPerValue; });
    std::vector<Reason> doubts;
    if (given) doubts.push_back(*given);
    if (question == Question::Wraps)
      llvm::append_range(doubts, doubtsAboutForm(program_, sink, subject));
    return doubts;
  }

  /// A sink stays open for one of its values, and no caller need ask about the others again.
  void settleProved() {
    for (const auto [id, isProved] : proved_)
      program_.values[id].isSettled = isProved && !hasSkippedSink_;
  }

  Safety examine(Question question, const Sink& sink, const Obligation& subject,
                 const std::optional<Reason>& doubt) {
    const Safety safety = decide(question, sink, subject, doubt);
    proved_.try_emplace(subject.value, true).first->second &= safety == Safety::Safe;
    return safety;
  }

  bool prove(Question question, const Sink& sink, const Obligation& subject, Attempt last) {
    const Answer proof =
        examiner_.prove(question, sink, subject, sizes_, checker_.effort_.memo, last);
    work_ += proof.work;
    return proof.verdict == Verdict::Safe;
  }

  Safety decide(Question question, const Sink& sink, const Obligation& subject,
                const std::optional<Reason>& doubt) {
    const bool wraps = question == Question::Wraps;
    if (wraps && followsFromProofs(claimOf(sink, subject))) return Safety::Safe;
    if (sink.kind == SinkKind::Size && sink.limit == 0 &&
        !leavesAsSize(program_, sink, subject.value, checker_.names_))
      return Safety::Safe;
    Step& step = stepOf(question, sink, subject);
    // One offset often serves several buffers.
    const std::tuple key{subject.value, sink.kind, sink.elementSize, sink.guard};
    const bool isPlain = wraps && subject.conditions.empty();
    if (const auto known = asked_.find(key); isPlain && known != asked_.end()) return known->second;
    unsigned& failedAttempts = checker_.effort_.failedAttempts[step.site];
    const Attempt last = failedAttempts < kMostFailedAttempts ? Attempt::Thorough : Attempt::Quick;
    if (goal_ == CheckGoal::Proofs) {
      if (!outcome_.unsure.contains(step.site) && work_ <= mostWork_ &&
          prove(question, sink, subject, last))
        return noteSafe(question, sink, subject);
      outcome_.unsure.insert(step.site);
      return Safety::Unknown;
    }
    if (goal_ == CheckGoal::Faults && step.lastProgram != number_ &&
        (step.lastProgram != 0 || step.bestFault)) {
      if (work_ > 3 * mostWork_) return giveUp(step);
      if (prove(question, sink, subject, last)) return noteSafe(question, sink, subject);
      repeatResults(step);
    }
    if (step.hasFullFault) return Safety::Unsafe;

    if (work_ > 3 * mostWork_) return giveUp(step);
    // Whatever the answer here, it could add nothing to the finding that this step has.
    if (step.hasDoubtedFault && !doubtsAbout(question, sink, subject.value, doubt).empty())
      return Safety::Unsafe;
    if (work_ > (step.answers > 0 ? mostWork_ : 2 * mostWork_)) return giveUp(step);

    const bool hasWitness = step.hasRareFault || step.hasDoubtedFault;
    if (step.failedSearches >= kMostFailedSearches || step.oversizedCalls >= kMostExpensiveCalls)
      return hasWitness ? Safety::Unsafe : Safety::Unknown;
    const Answer answer = examiner_.ask(
        question, sink, subject, sizes_, checker_.effort_.memo,
        {!hasWitness && step.undecided < kMostSearchesForAnyWitness, last, &step.failedQuestions});
    if (answer.isRepeat) return hasWitness ? Safety::Unsafe : Safety::Unknown;
    ++step.answers;
    // Picking the guards and loops of a question costs more in a larger program.
    work_ += answer.work + program_.values.size() / 16;
    if (answer.verdict == Verdict::Safe) return noteSafe(question, sink, subject);
    step.lastProgram = number_;
    const Safety safety = answer.witness || hasWitness ? Safety::Unsafe : Safety::Unknown;
    if (isPlain) asked_[key] = safety;
    const bool isOrdinary = answer.verdict == Verdict::WithinBounds;
    if (answer.call && !isOrdinary)
      step.oversizedCalls += answer.call->bytes / kHopelessExcess > checker_.settings_.largestBuffer
                                 ? kWeightOfHopelessCall
                                 : 1;
    const bool isUnsure = !isOrdinary && !answer.isSafeWithinBounds;
    failedAttempts += isUnsure || answer.verdict == Verdict::Undecided;
    if (isUnsure && step.failedSearches++ == 0) outcome_.unsure.insert(step.site);
    if (answer.verdict == Verdict::NotAsked || (!answer.witness && step.undecided++ > 0))
      return safety;
    std::vector<Reason> doubts = doubtsAbout(question, sink, subject.value, doubt);
    if (const std::optional<std::string> exception = exceptionIn(program_, answer))
      doubts.push_back(because(ReasonKind::UnusualUse, "it fails if " + *exception));
    if (answer.call && growsPastGuessedWidth(program_, *answer.call) && doubts.empty())
      doubts.push_back(because(ReasonKind::GuessedWidth));
    if (examiner_.failsHugeBound(sink, answer))
      doubts.push_back(because(ReasonKind::UnfollowedGuard,
                               "a bound that is too complex to follow rejects this input"));
    step.hasRareFault |= answer.verdict == Verdict::BeyondBounds;
    step.hasDoubtedFault |= !doubts.empty() && answer.witness;
    // Another variant of a dispatch may fail at more usual sizes.
    step.hasFullFault |=
        doubts.empty() && isOrdinary &&
        (!answer.call || answer.call->hasUsualSizes || step.answers >= kMostExpensiveCalls);

    Fault fault{program_, origins_, sink, subject.value, answer};
    if (wraps && answer.witness) fault.positions = positionsUnder(program_, sink, *answer.witness);
    std::optional<Candidate> candidate = candidateOf(fault, question, std::move(doubts), sizes_);
    if (!candidate) return safety;
    doubtUnlessClear(*candidate, fault, checker_.names_, checker_.settings_.largestBuffer);
    keep(step, *candidate);
    outcome_.faults.push_back(std::move(*candidate));
    return safety;
  }

  ProvedPaths::Claim claimOf(const Sink& sink, const Obligation& subject) const {
    return {subject, sink.guard, examiner_.needsLowerEnd(sink, subject.value)};
  }

  bool followsFromProofs(const ProvedPaths::Claim& claim) {
    if (provedPaths_.implies(claim)) return true;
    return work_ <= mostWork_ &&
           provedPaths_.generalize(claim, [&](const ProvedPaths::Claim& both) {
             const Answer proof = examiner_.proveUnder(both.guard, both.subject, both.hasLowerEnd,
                                                       sizes_, checker_.effort_.memo);
             work_ += proof.work;
             return proof.verdict == Verdict::Safe;
           });
  }

  Safety noteSafe(Question question, const Sink& sink, const Obligation& subject) {
    if (question == Question::Wraps) provedPaths_.add(claimOf(sink, subject));
    return Safety::Safe;
  }

  /// For the programs to come.
  void keep(Step& step, const Candidate& fault) {
    if (program_.hasInferredWidths) return;
    if (!step.bestFault || rankOf(fault) > rankOf(*step.bestFault)) step.bestFault = fault;
    if (!fault.finding.witness || doubt_) return;
    Step& ofCutOffs =
        checker_.stepsOfCutOffs_.try_emplace(step.key, step.key, step.site).first->second;
    if (std::exchange(ofCutOffs.hasDoubtedFault, true)) return;
    ofCutOffs.bestFault = fault;
    ofCutOffs.bestFault->finding.reasons.push_back(because(ReasonKind::CutOff));
    ofCutOffs.bestFault->isDoubted = true;
  }

  void repeatResults(Step& step) {
    step.lastProgram = number_;
    if (step.failedSearches > 0) outcome_.unsure.insert(step.site);
    if (step.bestFault) outcome_.faults.push_back(*step.bestFault);
  }

  Safety skipSink() {
    hasSkippedSink_ = true;
    return giveUp({});
  }

  Safety giveUp(const Step& step) {
    outcome_.unsure.insert(step.site);
    const Origin entry = origins_.describe(program_.entry);
    if (outcome_.gaps.empty())
      outcome_.gaps.push_back({GapKind::Budget, entry.site.file, entry.site.line,
                               "'" + entry.function +
                                   "' has too many different calls and instantiations to decide "
                                   "each of them"});
    return Safety::Unknown;
  }

  Checker& checker_;
  Program& program_;
  const OriginTable& origins_;
  const std::optional<Reason>& doubt_;
  Examiner examiner_{program_};
  GuardHints hints_{checker_.checkpoints_, checker_.effort_.workOnGuards};
  SizeModel sizes_{program_, checker_.names_, checker_.settings_.largestBuffer};

  SourceSteps& steps_;
  CheckGoal goal_;
  unsigned number_ = ++checker_.programs_;

  /// The steps by origin, type and kind of sink, which is quicker.
  llvm::DenseMap<std::tuple<OriginId, unsigned, unsigned>, Step*> wrappingSteps_;
  ProvedPaths provedPaths_{program_};
  std::map<std::tuple<ValueId, SinkKind, unsigned, GuardId>, Safety> asked_;
  /// For each value that was asked about, whether it is safe at all its sinks.
  llvm::DenseMap<ValueId, bool> proved_;
  bool hasSkippedSink_ = false;
  size_t work_ = 0;
  /// Python has no instantiations, which ask the same again, so more work there decides more code.
  size_t mostWork_ = mostWorkAfter(checker_.effort_.work) * (program_.hasInferredWidths ? 2 : 1);
  Outcome outcome_;
};

Outcome Checker::check(Program& program, const OriginTable& origins,
                       const std::optional<Reason>& doubt, CheckGoal goal) {
  markHashes(program);
  // A fix to Python is planned from the program of its fault, so no other program may repeat it.
  SourceSteps own;
  const Origin entry = origins.describe(program.entry);
  SourceSteps& steps =
      program.hasInferredWidths ? own
      : doubt && doubt->is(ReasonKind::CutOff)
          ? stepsOfCutOffs_
          : stepsByFunction_[keyOf(entry.site) + entry.function + (doubt ? doubt->id : "")];
  return ProgramCheck(*this, program, origins, doubt, steps, goal).run();
}

void closePlainSinks(Program& program) {
  markHashes(program);
  const Examiner examiner(program);
  // The walks of a huge dispatcher take seconds, and a sink that stays open costs only a question.
  constexpr size_t kMostWork = 8'000'000;
  size_t work = 0;
  for (Sink& sink : program.sinks) {
    sink.isOpen = work > kMostWork;
    if (sink.isOpen) continue;
    forEachQuestion(program, examiner, sink, work,
                    [&](Question, const Obligation&) { sink.isOpen = true; });
  }
}

}  // namespace widthlint
