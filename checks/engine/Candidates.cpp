#include "checks/engine/Candidates.h"

#include <cmath>

#include "checks/analysis/Inputs.h"
#include "checks/explain/NarrowChain.h"
#include "checks/explain/Notes.h"
#include "checks/explain/Summary.h"
#include "checks/explain/Trace.h"
#include "checks/grade/Causes.h"
#include "checks/model/Traversal.h"
#include "checks/rules/Questions.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// The cheapest failure speaks for its group. An access that goes wrong says more than the test
/// before it.
Evidence evidenceOf(const Fault& fault, const Diagnosis& diagnosis, SizeModel& sizes) {
  const Program& program = fault.program;
  const SinkKind kind = fault.sink.kind;
  // Footprints are estimates, so only whole doublings count.
  const Int bytes = fault.answer.call ? fault.answer.call->bytes : kInfinity;
  const auto doublings = static_cast<int>(std::lround(std::log2(static_cast<double>(bytes) + 1)));
  return {.wraps = !fault.answer.narrow.empty(),
          .hasWeakGuard = diagnosis.weakGuard.has_value(),
          .hasUsualSizes = fault.answer.call && sizes.isEveryday(fault.sink, *fault.answer.call),
          .cheapness = -doublings,
          .truncatesASize =
              program.isTruncation(fault.subject) &&
              !usesInput(program, fault.subject, {InputKind::Stride, InputKind::Iteration}),

          .directness = kind == SinkKind::LoopStep && !program.isTruncation(fault.subject) ? 3
                        : kind == SinkKind::Access                                         ? 2
                        : kind == SinkKind::BoundsTest                                     ? 0
                                                                                           : 1};
}

/// Whether it takes a large entry of a table, although a guard limits a whole buffer.
bool needsEntryPastGuard(const Fault& fault, GuardId guard) {
  const Program& program = fault.program;
  const ValueId grown = fault.answer.call ? fault.answer.call->grows : kNoValue;
  return grown != kNoValue && program[grown].kind == InputKind::Table &&
         dependsOn(program.values, program.guards[guard].condition, [&](ValueId id) {
           return program[id].op == Op::Mul ||
                  (program[id].op == Op::Input && program[id].kind == InputKind::Count);
         });
}

}  // namespace

std::optional<Candidate> candidateOf(const Fault& fault, Question question,
                                     std::vector<Reason> doubts, SizeModel& sizes) {
  const Program& program = fault.program;
  const std::optional<Ruling> ruling = rulingOn(fault, question);
  if (!ruling) return std::nullopt;
  const Diagnosis& diagnosis = ruling->diagnosis;
  const Origin culprit =
      fault.origins.describe(question == Question::Wraps ? fault.culprit() : fault.sink.origin);
  if (culprit.thirdParty) return std::nullopt;

  const Answer& answer = fault.answer;
  if (diagnosis.doubt) doubts.push_back(*diagnosis.doubt);
  if (diagnosis.weakGuard && needsEntryPastGuard(fault, *diagnosis.weakGuard))
    doubts.push_back(
        because(ReasonKind::UnfollowedGuard,
                "the entries of a valid table stay inside the buffer that the guard limits"));
  std::vector<Reason> reasons = sizes.reasonsFor(fault.sink, fault.subject, answer);
  // The search for an ordinary call allows no exception, so its failure says nothing of the sizes.
  if (!answer.call && exceptionIn(program, answer)) reasons.clear();
  llvm::append_range(reasons, doubts);
  if (diagnosis.weakGuard) reasons.push_back(because(ReasonKind::WeakGuard));
  Candidate candidate{.finding = {.check = std::string(ruling->check),
                                  .reasons = std::move(reasons),
                                  .site = culprit.site,
                                  .function = culprit.function,
                                  .message = diagnosis.message,
                                  .trace = traceOf(fault, diagnosis),
                                  .chain = answer.excerpt.chain,
                                  .witness = answer.witness,
                                  .notes = notesOn(fault),
                                  .entry = fault.origins.describe(program.entry).site,
                                  .isNearCompute = sizes.computes(fault.sink, fault.subject),
                                  .sizesBuffer = fault.sink.kind == SinkKind::Allocation},
                      .evidence = evidenceOf(fault, diagnosis, sizes),
                      .isDoubted = !doubts.empty()};
  // All the steps of a function that a macro defines stand at the macro's use.
  if (std::vector<TraceStep>& trace = candidate.finding.trace;
      !answer.narrow.empty() && culprit.definition.line != 0 &&
      startOf(culprit.site) == startOf(candidate.finding.entry))
    trace.insert(trace.end() - 1, {Stage::Offset, culprit.definition,
                                   program[fault.subject].type.bits, true, culprit.text});
  // A program's own host code is no library's, and picks its sizes.
  if (program.launches.empty() && fault.origins.describe(program.entry).function == "main")
    candidate.finding.isNearCompute = false;
  if (answer.call) {
    const Consequence consequence = consequenceOf(fault);
    BreakingSize& size =
        candidate.finding.breaksAt.emplace(sizes.describe(*answer.call, fault.origins));
    size.effect = consequence.effect;
    candidate.finding.summary =
        summaryOf(fault, consequence, sizes.spell(*answer.call, fault.origins), size);
  }
  if (const OriginId origin = program[fault.subject].origin; question == Question::Wraps)
    candidate.subjectSite =
        keyOf(fault.origins.describe(origin != kNoOrigin ? origin : fault.sink.origin));
  if (!answer.narrow.empty()) candidate.chain = narrowChainOf(fault);
  if (fault.sink.launch != kOnHost) candidate.kernel = program.launches[fault.sink.launch].kernel;
  candidate.causes = causesOf(fault, question, candidate.finding);
  return candidate;
}

}  // namespace widthlint
