#include "checks/rules/Checker.h"

#include "checks/model/Traversal.h"
#include "checks/rules/AsymmetricPaths.h"
#include "checks/rules/Footprint.h"
#include "checks/rules/GuardHints.h"
#include "checks/rules/Inputs.h"
#include "checks/rules/Levels.h"
#include "checks/rules/Magnitude.h"
#include "checks/rules/Notes.h"
#include "checks/rules/Positions.h"
#include "checks/rules/RootCauses.h"
#include "checks/rules/Shapes.h"
#include "checks/rules/Trace.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// After this many answers short of a plausible witness, a step is known to be at least low.
/// A dispatch on size tries its small cases first, so a few are not enough.
constexpr unsigned kMostLowAnswersPerStep = 16;
/// A step that was safe in this many instantiations and calls is taken to be safe in the rest.
constexpr unsigned kMostSafeAnswersPerStep = 64;
/// A costly answer counts as several.
constexpr size_t kWorkPerLowAnswer = 8000;
constexpr size_t kWorkPerSafeAnswer = 2000;
/// Over all the calls that reach one sink of the source.
constexpr size_t kMostValuesPerSink = 20'000;

/// The step that wraps first speaks for its group. An access that goes wrong says more than the
/// test before it.
Evidence evidenceOf(const Fault& fault, const Diagnosis& diagnosis, NameTable& names) {
  const Program& program = fault.program;
  const SinkKind kind = fault.sink.kind;
  return {.wraps = !fault.answer.narrow.empty(),
          .hasWeakGuard = diagnosis.weakGuard.has_value(),
          .cutsASize = program.isCut(fault.subject) &&
                       !usesInput(program, fault.subject, {InputKind::Stride}),
          .bits = typicalBits(program, fault.subject, names),
          .directness = kind == SinkKind::Access       ? 2
                        : kind == SinkKind::BoundsTest ? 0
                                                       : 1};
}

}  // namespace

struct Checker::State {
  State(const Settings& settings, const OriginTable& origins, Repairer repairer)
      : settings(settings),
        origins(origins),
        repairer(std::move(repairer)),
        names(settings),
        siblings(origins) {}

  struct Tally {
    size_t safe = 0;
    size_t low = 0;
    bool isHarmlessShown = false;
  };

  void examine(const Program& program, Examiner& examiner, Question question, const Sink& sink,
               const Obligation& subject, std::string harmless = "");
  void report(const Fault& fault, Question question, std::string lowBecause);

  const Settings& settings;
  const OriginTable& origins;
  Repairer repairer;
  NameTable names;
  AsymmetricPaths siblings;
  GuardHints hints;
  std::vector<Candidate> candidates;
  /// By the subject's source and width, the sink's kind and the question.
  std::map<std::tuple<std::string, SinkKind, Question>, Tally> tallies;
  std::map<ValueId, std::vector<GuardId>> safeUnder;
  std::map<OriginId, size_t> walkedFrom;
  // Of the program at hand.
  std::optional<Roles> roles;
  std::optional<Footprint> footprint;
  std::set<std::tuple<ValueId, SinkKind, unsigned, GuardId>> asked;
  std::string doubt;
};

void Checker::State::examine(const Program& program, Examiner& examiner, Question question,
                             const Sink& sink, const Obligation& subject, std::string harmless) {
  if (!examiner.isOpen(question, sink, subject.value)) return;
  const bool wraps = question == Question::Wraps;
  const auto covers = [&](GuardId outer) { return program.isUnder(sink.guard, outer); };
  if (wraps && std::ranges::any_of(safeUnder[subject.value], covers)) return;

  const Value& value = program[subject.value];
  const OriginId origin = wraps && value.origin != kNoOrigin ? value.origin : sink.origin;
  const std::tuple key{
      keyOf(origins.describe(origin).site) + (wraps ? toString(value.type) : sink.target),
      sink.kind, question};
  if (wraps) hints.observe(keyOf(origins.describe(origin).site), {&sink, subject});
  Tally& tally = tallies[key];
  if (tally.low >= kMostLowAnswersPerStep || tally.safe >= kMostSafeAnswersPerStep) return;
  if (sink.kind == SinkKind::Size && sink.limit == 0 &&
      !leavesAsSize(program, sink, subject.value, names))
    return;
  if (harmless.empty()) harmless = doubt;
  if (wraps && harmless.empty()) {
    if (!roles) roles.emplace(program, names);
    harmless = whyShapeIsHarmless(program, sink, subject.value, *roles, names);
  }
  if (wraps && harmless.empty()) {
    if (!footprint) footprint.emplace(program, names);
    if (footprint->toWrap(subject.value, sink) > static_cast<double>(settings.largestBuffer))
      harmless = "the buffers that grow with it would not fit in the configured memory size";
  }
  if (!harmless.empty() && (settings.level != Level::Low || tally.isHarmlessShown)) return;

  // One offset often serves several buffers, and must not use up the budget of other
  // instantiations.
  if (wraps && subject.conditions.empty() &&
      !asked.emplace(subject.value, sink.kind, sink.elementSize, sink.guard).second)
    return;
  const Answer answer = examiner.ask(question, sink, subject);
  if (answer.verdict == Verdict::Safe) {
    if (subject.conditions.empty() && wraps) safeUnder[subject.value].push_back(sink.guard);
    tally.safe += 1 + answer.work / kWorkPerSafeAnswer;
    return;
  }
  if (harmless.empty())
    tally.low += answer.verdict == Verdict::Plausible ? kMostLowAnswersPerStep
                                                      : 1 + answer.work / kWorkPerLowAnswer;
  else
    tally.isHarmlessShown = true;
  if (answer.verdict != Verdict::Plausible && settings.level != Level::Low) return;
  Fault fault{program, origins, sink, subject.value, answer};
  if (wraps && answer.witness) fault.positions = positionsUnder(program, sink, *answer.witness);
  report(fault, question, harmless);
}

void Checker::State::report(const Fault& fault, Question question, std::string lowBecause) {
  const Rule* taker = nullptr;
  std::optional<Diagnosis> diagnosis;
  for (const Rule* rule : allRules()) {
    if (rule->question != question || !rule->concerns(fault.program, fault.sink)) continue;
    taker = rule;
    diagnosis = rule->diagnose(fault);
    if (diagnosis) break;
  }
  if (!diagnosis) return;

  const Answer& answer = fault.answer;
  if (lowBecause.empty()) lowBecause = diagnosis->lowBecause;
  if (answer.verdict == Verdict::Implausible) lowBecause = answer.whyImplausible;
  if (answer.verdict == Verdict::Undecided)
    lowBecause = "it is undecided, with neither a proof nor a breaking input";
  const Origin culprit =
      origins.describe(question == Question::Wraps ? fault.culprit() : fault.sink.origin);
  if (culprit.thirdParty) return;
  if (lowBecause.empty() && isTestFile(culprit.site.file))
    lowBecause = "it is in a test, which picks its own sizes";
  const Program& program = fault.program;
  const bool isHigh = diagnosis->expectsLargeValues &&
                      (diagnosis->weakGuard ||
                       (!isWidenedInPassing(program, fault.sink, fault.subject) &&
                        (program.hasInferredWidths || !restsOnGuesses(program, fault.subject))));

  Candidate candidate{
      .evidence = evidenceOf(fault, *diagnosis, names),
      .lowByTypicalBound = answer.verdict == Verdict::Implausible && !answer.isNearLimit};
  Finding& finding = candidate.finding;
  finding = {.check = std::string(taker->check),
             .level = isHigh ? Level::High : Level::Medium,
             .site = culprit.site,
             .function = culprit.function,
             .message = diagnosis->message,
             .trace = traceOf(fault, *diagnosis),
             .chain = answer.excerpt.chain,
             .witness = answer.witness,
             .notes = notesOn(fault),
             .entry = origins.describe(fault.program.entry).site};
  if (!lowBecause.empty()) {
    finding.level = Level::Low;
    finding.notes.push_back("low: " + lowBecause);
  }
  if (repairer && !answer.narrow.empty()) finding.fix = repairer(fault.program, answer.narrow);
  if (const OriginId origin = fault.program[fault.subject].origin; question == Question::Wraps)
    candidate.subjectSite =
        keyOf(origins.describe(origin != kNoOrigin ? origin : fault.sink.origin).site);
  if (!answer.narrow.empty()) candidate.chains.push_back(narrowChainOf(fault));
  if (fault.sink.launch != kOnHost)
    candidate.kernel = fault.program.launches[fault.sink.launch].kernel;

  candidate.causes = causesOf(fault, question, finding);
  candidates.push_back(std::move(candidate));
}

Checker::Checker(const Settings& settings, const OriginTable& origins, Repairer repairer)
    : state_(std::make_unique<State>(settings, origins, std::move(repairer))) {}

Checker::~Checker() = default;

void Checker::check(const Program& program, std::string doubt) {
  if (doubt.empty()) state_->siblings.observe(program);
  state_->doubt = std::move(doubt);
  state_->roles.reset();
  state_->footprint.reset();
  state_->asked.clear();
  state_->safeUnder.clear();
  const size_t earlier = state_->candidates.size();
  Examiner examiner(program, state_->settings, state_->names);
  for (const Sink& sink : program.sinks) {
    size_t& walked = state_->walkedFrom[sink.origin];
    if (walked > kMostValuesPerSink) continue;
    for (const Question question : {Question::Wraps, Question::PassesLimit, Question::IsZero}) {
      const bool isAsked = std::ranges::any_of(allRules(), [&](const Rule* rule) {
        return rule->question == question && rule->concerns(program, sink);
      });
      if (!isAsked || (question == Question::Wraps && !examiner.mayGoWrong(sink.value))) continue;
      const std::vector<Obligation> subjects = question == Question::Wraps
                                                   ? obligationsOf(program, sink.value, &walked)
                                                   : std::vector<Obligation>{{sink.value}};
      for (const Obligation& subject : subjects)
        state_->examine(program, examiner, question, sink, subject);
    }
  }
  const std::vector<Sink> updates =
      state_->settings.level == Level::Low ? unsolvedUpdates(program) : std::vector<Sink>{};
  for (const Sink& update : updates)
    for (const Obligation& subject : obligationsOf(program, update.value))
      state_->examine(program, examiner, Question::Wraps, update, subject,
                      "the values that the loop gives it were not followed");
  state_->hints.finish(program, std::span(state_->candidates).subspan(earlier));
}

std::vector<Finding> Checker::finish(const JointRepairer& repairer) {
  std::vector<Finding> findings;
  lowerLimitsOfBackwardPasses(state_->candidates);
  for (Candidate& candidate : mergeByRootCause(std::move(state_->candidates))) {
    Finding& finding = candidate.finding;
    state_->siblings.enrich(finding, candidate.kernel, candidate.lowByTypicalBound);
    if (finding.level < state_->settings.level ||
        state_->settings.disabledChecks.contains(finding.check))
      continue;
    finding.guardHint = guardHintOf(candidate);
    if (repairer) finding.fix = repairer(candidate.chains);
    findings.push_back(std::move(finding));
  }
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tie(finding.site, finding.check, finding.message);
  });
  return findings;
}

}  // namespace widthlint
