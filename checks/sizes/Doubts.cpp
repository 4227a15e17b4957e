#include "checks/sizes/Doubts.h"

#include "checks/analysis/Demand.h"
#include "checks/analysis/Inputs.h"
#include "checks/model/SuspectOffsets.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

bool scales(const Program& program, ValueId subject) {
  return std::ranges::any_of(arithmeticOf(program, subject), [&](ValueId id) {
    const Op op = program[id].op;
    return op == Op::Mul || op == Op::Shl || op == Op::Counter || op == Op::Negate;
  });
}

bool dividesByGuess(const Program& program, ValueId subject) {
  return std::ranges::any_of(
      arithmeticOf(program, program.skipConversions(subject)), [&](ValueId id) {
        return std::ranges::any_of(std::array{id, program[id].operands[0]}, [&](ValueId part) {
          return part != kNoValue && program[part].op == Op::Div && program[part].type.isWide() &&
                 usesInput(program, program[part].operands[1], {InputKind::Unknown});
        });
      });
}

bool usesLargeWideInput(const Program& program, ValueId root, NameTable& names) {
  return dependsOn(program.values, root, [&](ValueId id) {
    const Value& value = program[id];
    if (value.op != Op::Input || !value.type.isWide() || value.kind == InputKind::Dimension)
      return false;
    return value.kind == InputKind::Count || value.kind == InputKind::Stride ||
           names[value.name].mayBeLarge();
  });
}

/// `(n + m - 1) / m`, with `subject` as its dividend.
bool roundsUp(const Program& program, const Sink& sink, ValueId subject) {
  return program[subject].op == Op::Sub && program.constantOf(program[subject].operands[1]) == 1 &&
         dependsOn(program.values, sink.value, [&](ValueId id) {
           return program[id].op == Op::Div && program[id].operands[0] == subject;
         });
}

}  // namespace

bool multipliesSizes(const Program& program, ValueId subject) {
  const auto isConstant = [&](ValueId factor) { return program.constantOf(factor).has_value(); };
  return std::ranges::any_of(arithmeticOf(program, subject), [&](ValueId id) {
    return program[id].op == Op::Mul && std::ranges::none_of(operandsOf(program[id]), isConstant);
  });
}

bool truncatesAllocatedCount(const Program& program, ValueId subject) {
  const ValueId count = program.skipConversions(subject);
  return program.isTruncation(subject) && program[count].op == Op::Mul &&
         std::ranges::any_of(program.sinks, [&](const Sink& sink) {
           return sink.kind == SinkKind::Allocation &&
                  dependsOn(program.values, sink.value, [&](ValueId id) { return id == count; });
         });
}

std::vector<Reason> doubtsAboutForm(const Program& program, const Sink& sink, ValueId subject) {
  std::vector<Reason> doubts;
  const auto doubtIf = [&](bool holds, ReasonKind kind) {
    if (holds) doubts.push_back(because(kind));
  };
  doubtIf(program[subject].type.bits < 16, ReasonKind::ByteValue);
  if (program[subject].type.bits < 32) return doubts;
  if (program.isTruncation(subject)) {
    doubtIf(isWideByGuess(program, program[subject].operands[0]), ReasonKind::GuessedWidth);
    if (dividesByGuess(program, subject))
      doubts.push_back(because(ReasonKind::UnfollowedValue,
                               "it needs a small divisor, whose value was not followed"));
    return doubts;
  }
  doubtIf(sink.readsIndices, ReasonKind::IndexTable);
  // A difference of positions is wrong below zero, at any size.
  const bool isBelowZero =
      program[subject].op == Op::Sub && !program[subject].type.isSigned &&
      !usesInput(
          program, subject,
          {InputKind::Parameter, InputKind::Dimension, InputKind::Stride, InputKind::Count,
           InputKind::Table, InputKind::Unknown, InputKind::Iteration, InputKind::BlockIndex});
  doubtIf(!scales(program, subject) && !isBelowZero && !expectsNegative(program, sink, subject),
          ReasonKind::OnlyAdds);
  return doubts;
}

bool growsPastGuessedWidth(const Program& program, const BreakingCall& call) {
  return call.grows != kNoValue && program[call.grows].isWidthGuessed &&
         call.firstFailing > kInt32.max();
}

bool leavesAsSize(const Program& program, const Sink& sink, ValueId subject, NameTable& names) {
  if (names[sink.target].mayBeLarge() || roundsUp(program, sink, subject)) return true;
  if (program.isTruncation(subject))
    return usesLargeWideInput(program, subject, names) || truncatesAllocatedCount(program, subject);
  if (!scales(program, subject)) return false;
  return program[sink.value].type.isWide() ||
         ((sink.isArgument || usesInput(program, subject, {InputKind::BlockIndex})) &&
          multipliesSizes(program, subject));
}

}  // namespace widthlint
