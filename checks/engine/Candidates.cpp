#include "checks/engine/Candidates.h"

#include "checks/analysis/Inputs.h"
#include "checks/explain/NarrowChain.h"
#include "checks/explain/Notes.h"
#include "checks/explain/Trace.h"
#include "checks/grade/Causes.h"
#include "checks/sizes/Magnitude.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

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

/// Whether a 64-bit type that the value meets says little of what its author expects: a callee's
/// parameter, or the `size_t` that host code uses throughout.
bool isWidenedInPassing(const Program& program, const Sink& sink, ValueId subject) {
  if (program.isCut(subject)) return false;
  if (sink.isArgument) return true;
  const bool isOnHost =
      sink.launch == kOnHost && !usesInput(program, sink.value, {InputKind::BlockIndex});
  const bool sizesWork = sink.kind == SinkKind::Allocation || sink.kind == SinkKind::Launch ||
                         sink.kind == SinkKind::LoopStep;
  return isOnHost && !sizesWork && program[subject].op != Op::Counter;
}

Reason reasonOf(const Answer& answer, const Program& program) {
  if (answer.verdict == Verdict::Undecided) return because(Why::Undecided);
  if (answer.verdict == Verdict::WithinBounds) return because(Why::OrdinarySizes);
  if (answer.needsReleaseBuild) return because(Why::OnlyAsserted);
  return answer.passed ? explain(*answer.passed, program) : because(Why::OversizedGrid);
}

std::vector<Reason> reasonsOf(const Fault& fault, const Diagnosis& diagnosis,
                              std::vector<Reason> reasons) {
  const Program& program = fault.program;
  reasons.insert(reasons.begin(), reasonOf(fault.answer, program));
  if (diagnosis.doubt) reasons.push_back(*diagnosis.doubt);
  if (diagnosis.weakGuard) {
    reasons.push_back(because(Why::WeakGuard));
  } else if (diagnosis.expectsLargeValues) {
    reasons.push_back(because(Why::ExpectsLargeValues));
    if (isWidenedInPassing(program, fault.sink, fault.subject))
      reasons.push_back(because(Why::WidenedInPassing));
    if (!program.hasInferredWidths && restsOnGuesses(program, fault.subject))
      reasons.push_back(because(Why::GuessedInput));
  }
  return reasons;
}

}  // namespace

std::optional<Candidate> candidateOf(const Fault& fault, Question question,
                                     std::vector<Reason> doubts, NameTable& names) {
  const Program& program = fault.program;
  const Rule* taker = nullptr;
  std::optional<Diagnosis> diagnosis;
  for (const Rule* rule : allRules()) {
    if (rule->question != question || !rule->concerns(program, fault.sink)) continue;
    taker = rule;
    diagnosis = rule->diagnose(fault);
    if (diagnosis) break;
  }
  if (!diagnosis) return std::nullopt;
  const Origin culprit =
      fault.origins.describe(question == Question::Wraps ? fault.culprit() : fault.sink.origin);
  if (culprit.thirdParty) return std::nullopt;

  const Answer& answer = fault.answer;
  Candidate candidate{.finding = {.check = std::string(taker->check),
                                  .reasons = reasonsOf(fault, *diagnosis, std::move(doubts)),
                                  .site = culprit.site,
                                  .function = culprit.function,
                                  .message = diagnosis->message,
                                  .trace = traceOf(fault, *diagnosis),
                                  .chain = answer.excerpt.chain,
                                  .witness = answer.witness,
                                  .notes = notesOn(fault),
                                  .entry = fault.origins.describe(program.entry).site},
                      .evidence = evidenceOf(fault, *diagnosis, names)};
  if (const OriginId origin = program[fault.subject].origin; question == Question::Wraps)
    candidate.subjectSite =
        keyOf(fault.origins.describe(origin != kNoOrigin ? origin : fault.sink.origin).site);
  if (!answer.narrow.empty()) candidate.chain = narrowChainOf(fault);
  if (fault.sink.launch != kOnHost) candidate.kernel = program.launches[fault.sink.launch].kernel;
  candidate.causes = causesOf(fault, question, candidate.finding);
  return candidate;
}

}  // namespace widthlint
