#include "checks/analysis/FaultyValues.h"

#include "checks/model/SuspectOffsets.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// A sign that the code means a value to be negative. A difference is none: sizes are assumed to
/// be such that an unsigned difference, or an index, does not drop below zero.
bool isNegated(const Program& program, ValueId root) {
  return dependsOn(program.values, root, [&](ValueId id) {
    const Value& value = program[id];
    if (value.op == Op::Negate) return value.origin != kNoOrigin;
    return value.op == Op::Mul && std::ranges::any_of(operandsOf(value), [&](ValueId factor) {
             if (program[factor].op == Op::Convert) factor = program[factor].operands[0];
             return program.constantOf(factor).value_or(0) < 0;
           });
  });
}

/// `threadIdx.x - 16`, which is negative for some thread whatever the sizes, and unsigned. That
/// goes wrong where it is widened to a signed number, or added to a pointer inside its buffer.
bool isNegativeByPosition(const Program& program, const Sink& sink, ValueId subject) {
  const Value& value = program[subject];
  if (value.type.isSigned || value.op != Op::Sub || sink.kind != SinkKind::Access) return false;
  const bool usesSizes = dependsOn(program.values, subject, [&](ValueId id) {
    const InputKind kind = program[id].kind;
    return program[id].op == Op::Input && kind != InputKind::ThreadIndex &&
           kind != InputKind::BlockIndex && kind != InputKind::BlockSize;
  });
  const bool isInside = sink.context != kNoValue && program.constantOf(sink.context) != 0;
  return !usesSizes && (isInside || program[sink.value].type == kInt64);
}

}  // namespace

std::vector<Interval> faultyValues(Question question, const Program& program, const Sink& sink,
                                   ValueId subject, Interval possible) {
  const IntType type = program[subject].type;
  std::vector<Interval> windows;
  if (question == Question::IsZero) windows = {Interval::atMost(0)};
  if (question == Question::PassesLimit) windows = {Interval::atLeast(sink.limit + 1)};
  if (question == Question::Wraps) {
    windows = {Interval::atLeast(type.max() + 1)};
    if (possible.low < type.min() &&
        (isNegated(program, subject) || isNegativeByPosition(program, sink, subject) ||
         expectsNegative(program, sink, subject)))
      windows.push_back(Interval::atMost(type.min() - 1));
  }
  std::erase_if(windows, [&](Interval window) { return window.meet(possible).empty(); });
  return windows;
}

Interval rangeFromOperands(const Program& program, ValueId id,
                           llvm::function_ref<Interval(ValueId)> rangeOf) {
  const Value& value = program[id];
  std::array<Interval, 3> operands{Interval{value.low, value.high}};
  for (unsigned index = 0; index < operandCount(value.op); ++index) {
    operands[index] = rangeOf(value.operands[index]);
    const Interval ofType = Interval::of(program[value.operands[index]].type);
    if (!passesLowBits(program, id, index) && !operands[index].within(ofType))
      operands[index] = ofType;
  }
  return resultRange(value.op == Op::Convert ? Op::Copy : value.op, value.type, operands[0],
                     operands[1], operands[2]);
}

}  // namespace widthlint
