// How much evidence stands behind an answer's sizes, as reasons for the grader.

#include "checks/analysis/Demand.h"
#include "checks/analysis/Inputs.h"
#include "checks/model/Traversal.h"
#include "checks/model/Wording.h"
#include "checks/sizes/Doubts.h"
#include "checks/sizes/Limits.h"
#include "checks/sizes/SizeModel.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

constexpr Int kMostUnnamedRows = powerOfTwo(18);
constexpr Int kLeastBytesOfWrap = powerOfTwo(30);

/// An occupancy is 0 only for a block that no multiprocessor can hold.
bool mayFillMultiprocessor(const Roles& roles, ValueId divisor) {
  const Program& program = roles.structure().program();
  if (!dependsOn(program.values, divisor, [&](ValueId id) {
        return program[id].op == Op::Input && program[id].kind == InputKind::Occupancy;
      }))
    return true;
  Call call(roles, {Scale::Large}, {});
  return llvm::any_of(roles.structure().sharedMemorySizes(), [&](const Sink* sink) {
    return call[sink->value] > kSharedBytesOfAnyDevice;
  });
}

bool leavesSight(const Sink& sink) { return sink.kind == SinkKind::Size && sink.limit == 0; }

bool isShownToGrow(const Roles& roles, const Sink& sink, ValueId subject, ValueId size) {
  const Program& program = roles.structure().program();
  const Role& role = roles[size];
  const Value& input = program[size];
  if (!role.is(Role::Kind::Grows) || !role.hasEvidence || input.kind == InputKind::Tunable)
    return false;
  // Its place in an offset is all that speaks for a bare number, so this must be such an offset.
  const bool isBare = !role.meaning && input.axis.measure == Measure::None &&
                      input.kind != InputKind::Count && input.kind != InputKind::Dimension;
  return !isBare || sink.launch != kOnHost || sink.kind == SinkKind::LoopStep ||
         sink.kind == SinkKind::Access || program.isTruncation(subject);
}

/// For a size that nothing shows to grow: no access shows what it is, or no buffer grows with it.
bool countsNothing(const Roles& roles, const Sink& sink, ValueId subject, const Answer& answer,
                   const BreakingCall& call) {
  const Program& program = roles.structure().program();
  if (usesInput(program, subject, {InputKind::BlockIndex}) ||
      truncatesAllocatedCount(program, subject))
    return false;
  if (leavesSight(sink) && !roles[call.grows].is(Role::Kind::Stride) &&
      program[call.grows].axis.tensor == 0)
    return true;
  // A bit mask is the lightest buffer that a 32-bit position can outgrow.
  const Int leastBytes = sink.kind == SinkKind::Access ? kLeastBytesOfWrap / 8 : kLeastBytesOfWrap;
  return call.bytes < leastBytes && !program.isTruncation(subject) &&
         program[subject].type.bits >= 32 && answer.witness->actual != answer.witness->intended;
}

/// Many tensors have 65,536 rows, but one that has that many tiles of rows has a name for them.
bool needsManyTiles(const Roles& roles, const Sink& sink, const Answer& answer,
                    const BreakingCall& call) {
  return sink.kind == SinkKind::Launch && sink.limit != 0 &&
         answer.witness->actual == answer.witness->intended &&
         call.firstFailing > kMostUnnamedRows && !roles[call.grows].meaning &&
         roles.structure().program()[call.grows].kind != InputKind::Count;
}

/// Whether the fault lies within one slice of a buffer whose slices have 64-bit offsets, and
/// nothing says that a slice is a sequence or a whole sample.
bool staysInOnePlane(const Roles& roles, const Sink& sink, const BreakingCall& call) {
  const Program& program = roles.structure().program();
  const Role& role = roles[call.grows];
  if (sink.kind != SinkKind::Access || program.hasInferredWidths || call.sizes.size() < 2 ||
      program[call.grows].axis.tensor != 0 || role.is(Role::Kind::Stride) ||
      (role.meaning && isLimitedOnlyByMemory(*role.meaning)) || role.meaning == Meaning::Batch ||
      role.meaning == Meaning::Length)
    return false;
  const auto usesGrown = [&](ValueId id) {
    return dependsOn(program.values, id, [&](ValueId used) { return used == call.grows; });
  };
  const auto picksSlice = [&](ValueId position, ValueId stride) {
    const auto moves = [&](ValueId id) {
      return usesInput(program, id, {InputKind::Iteration, InputKind::BlockIndex});
    };
    const auto isBatch = [&](ValueId size) { return roles[size].meaning == Meaning::Batch; };
    return moves(position) && !moves(stride) && usesGrown(stride) &&
           llvm::none_of(roles.buffers().inputsBehind(position), isBatch);
  };
  return llvm::any_of(std::array{sink.value, sink.context}, [&](ValueId offset) {
    return offset != kNoValue && llvm::any_of(arithmeticOf(program, offset), [&](ValueId id) {
             const auto [a, b, unused] = program[id].operands;
             return program[id].op == Op::Mul && program[id].type.isWide() &&
                    (picksSlice(a, b) || picksSlice(b, a));
           });
  });
}

/// In Python, tile sizes are mostly out of sight, and make little difference.
bool usesGuesses(const Roles& roles, ValueId subject) {
  const Program& program = roles.structure().program();
  if (!program.hasInferredWidths) return restsOnGuesses(program, subject);
  return llvm::any_of(roles.buffers().inputsBehind(subject),
                      [&](ValueId id) { return program[id].kind == InputKind::Unknown; });
}

}  // namespace

Reason SizeModel::whyNotOrdinary(const Roles& roles, const Answer& answer) const {
  if (answer.verdict == Verdict::Undecided) return because(ReasonKind::Undecided);
  if (answer.needsReleaseBuild) return because(ReasonKind::OnlyAsserted);
  if (answer.call)
    return because(ReasonKind::Memory,
                   "the call's buffers would take " + roughBytes(answer.call->bytes) + " by then");
  if (answer.passed) return explain(*answer.passed, program_);
  const Excerpt& excerpt = answer.excerpt;
  std::optional<std::pair<ValueId, Int>> passed;
  for (const auto [id, node] : excerpt.nodeOf) {
    if (program_[id].op != Op::Input || roles[id].is(Role::Kind::Free)) continue;
    const Int most = roles[id].magnitudes.most;
    if (answer.witness->inputs.at(excerpt.chain.nodes[node].name) > most)
      passed = std::min(passed.value_or(std::pair(id, most)), std::pair(id, most));
  }
  if (passed) return explain({.most = passed->second, .value = passed->first}, program_);
  return because(ReasonKind::NoOrdinaryCall);
}

/// The first thing about the call's sizes that is only inferred, if any.
std::optional<std::string> SizeModel::whatIsInferred(const Roles& roles, const Sink& sink,
                                                     const BreakingCall& call) const {
  const Value& grown = program_[call.grows];
  const std::string name = "'" + nameOf(call.grows) + "'";
  if (grown.kind == InputKind::Table) return "the entries of " + name + " are not known";
  if (leavesSight(sink) && grown.axis.tensor == 0 && grown.kind != InputKind::Count)
    return "no access shows what " + name + " counts";
  for (const ValueId size : llvm::make_first_range(call.sizes))
    if (!roles[size].hasEvidence && program_[size].kind != InputKind::Tunable)
      return "nothing shows how large '" + nameOf(size) + "' is";
  if (call.growsSeveral) return "several sizes are taken to grow with " + name;
  return std::nullopt;
}

std::vector<Reason> SizeModel::reasonsFor(const Sink& sink, ValueId subject, const Answer& answer) {
  const BreakingCall call = answer.call.value_or(BreakingCall());
  const Roles& roles = rolesFor(sink, call.layout);
  if (answer.verdict != Verdict::WithinBounds) return {whyNotOrdinary(roles, answer)};
  std::vector<Reason> reasons{because(ReasonKind::OrdinarySizes)};
  const auto infer = [&](const std::optional<std::string>& text) {
    if (reasons.size() == 1 && text) reasons.push_back(because(ReasonKind::InferredRole, *text));
  };
  if (call.grows != kNoValue) {
    const std::string name = "'" + nameOf(call.grows) + "'";
    const bool grows = isShownToGrow(roles, sink, subject, call.grows);
    infer(grows ? whatIsInferred(roles, sink, call)
                : "nothing shows that " + name + " grows this far");
    // The footprint is that of the buffers in sight, so a call near the limit may well not fit.
    if (call.bytes > largestBuffer_ / 4 * 3) {
      const std::string text = "the buffers in sight already take " + roughBytes(call.bytes);
      infer(text);
      if (!grows && program_[call.grows].axis.tensor != 0 &&
          !usesInput(program_, subject, {InputKind::BlockIndex}))
        reasons.push_back(because(ReasonKind::Memory, text));
    }
    if (staysInOnePlane(roles, sink, call))
      reasons.push_back(
          because(ReasonKind::TypicalBound,
                  "it needs one plane of 2^31 elements, with " + name + " as a side"));
    if (needsManyTiles(roles, sink, answer, call))
      reasons.push_back(
          because(ReasonKind::TypicalBound,
                  "nothing shows that " + name + " reaches " + toString(call.firstFailing)));
    if (!grows && countsNothing(roles, sink, subject, answer, call))
      reasons.push_back(because(ReasonKind::NotACount));
  }
  if (answer.call && call.grows == kNoValue && call.sizes.empty() &&
      program_[subject].type.bits >= 32 && program_[subject].type.isSigned &&
      usesInput(program_, subject, {InputKind::Iteration}))
    reasons.push_back(because(ReasonKind::NotACount, "no size says how often the loop runs"));
  // Code that failed at every size would not be in use, so the guess at a table must be wrong.
  const bool restsOnTable = program_[subject].type.isSigned && program_[subject].type.bits >= 32 &&
                            usesInput(program_, subject, {InputKind::Table});
  if (call.grows == kNoValue && (!call.hasUsualSizes || (answer.call && restsOnTable)))
    reasons.push_back(because(ReasonKind::NoOrdinaryCall));
  if (call.grows == kNoValue && call.sizes.size() > 2 && call.bytes > kLeastBytesOfWrap)
    infer("it needs several sizes to be large at once");
  if (call.hasViews) infer("it needs a view into a larger tensor");
  if (sink.kind == SinkKind::Divisor && !mayFillMultiprocessor(roles, subject))
    reasons.push_back(because(ReasonKind::FitsDevice));
  if (usesGuesses(roles, subject)) reasons.push_back(because(ReasonKind::GuessedInput));
  if (sink.launch != kOnHost && !program_.launches[sink.launch].visible)
    reasons.push_back(because(ReasonKind::InferredLaunch));
  return reasons;
}

}  // namespace widthlint
