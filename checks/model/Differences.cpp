#include "checks/model/Differences.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Shared operands make a walk exponential in its depth. A clamp in two `if`s needs this much.
constexpr int kMostDepth = 6;

/// What a value is while `difference` is negative, that is, in the upper half of its type. Every
/// step that is followed is monotonic there, so the two ends of that half stand for all of it.
struct NegativeCase {
  ValueId difference;
  std::array<Int, 2> ends;

  bool isSettled() const { return ends[0] == ends[1]; }
};

/// `n - 1` does not count, since assuming it to be positive rules out only small sizes.
bool subtractsVariable(const Program& program, ValueId id, int depth) {
  const Value& value = program[program.skipCopies(id)];
  if (depth == 0 || (value.op != Op::Add && value.op != Op::Sub)) return false;
  if (value.op == Op::Sub && !program.constantOf(value.operands[1])) return true;
  return std::ranges::any_of(
      operandsOf(value), [&](ValueId term) { return subtractsVariable(program, term, depth - 1); });
}

std::optional<NegativeCase> negativeCaseOf(const Program& program, const Value& value, int depth);

std::optional<NegativeCase> negativeCaseOf(const Program& program, ValueId id, int depth) {
  if (depth == 0) return std::nullopt;
  id = program.skipCopies(id);
  const IntType type = program[id].type;
  // As in the range test `unsigned(x - first) < 64`.
  const bool losesSign = program[id].op == Op::Convert && !program.isTruncation(id) &&
                         program[program[id].operands[0]].type.isSigned;
  const ValueId difference = losesSign ? program[id].operands[0] : id;
  if ((type == kUInt32 || type == kUInt64) && subtractsVariable(program, difference, depth))
    return NegativeCase{difference, {type.max() / 2 + 1, type.max()}};
  return negativeCaseOf(program, program[id], depth - 1);
}

/// For an operation with one constant operand.
std::optional<NegativeCase> negativeCaseOfStep(const Program& program, const Value& value,
                                               int depth) {
  const std::optional<Int> left = program.constantOf(value.operands[0]);
  const std::optional<Int> right = program.constantOf(value.operands[1]);
  const bool divides = value.op == Op::Div || value.op == Op::Shr;
  if (!right && (!left || divides)) return std::nullopt;
  std::optional<NegativeCase> known = negativeCaseOf(program, value.operands[right ? 0 : 1], depth);
  // A constant among the negative cases tells them apart.
  if (!known || (!known->isSettled() && (right ? *right : *left) >= known->ends[0]))
    return std::nullopt;
  for (Int& end : known->ends) {
    const std::optional<Int> result = applyIdeal(value.op, left.value_or(end), right.value_or(end));
    if (!result) return std::nullopt;
    end = *result;
  }
  return known;
}

std::optional<NegativeCase> negativeCaseOf(const Program& program, const Value& value, int depth) {
  const auto [a, b, c] = value.operands;
  if (value.op == Op::Not) {
    std::optional<NegativeCase> test = negativeCaseOf(program, a, depth);
    if (test) test->ends.fill(test->ends[0] == 0);
    return test;
  }
  if (value.type.isBool() && (value.op == Op::And || value.op == Op::Or)) {
    const std::optional<NegativeCase> last = negativeCaseOf(program, b, depth);
    return last && (last->ends[0] != 0) == (value.op == Op::Or) ? last : std::nullopt;
  }
  if (value.op == Op::Select) {
    const std::optional<NegativeCase> test = negativeCaseOf(program, a, depth);
    if (!test) return std::nullopt;
    const std::optional<NegativeCase> arm = negativeCaseOf(program, test->ends[0] ? b : c, depth);
    return arm && arm->difference == test->difference ? arm : std::nullopt;
  }
  const bool isStep = isComparison(value.op) || value.op == Op::Min || value.op == Op::Max ||
                      value.op == Op::Div || value.op == Op::Shr;
  return isStep ? negativeCaseOfStep(program, value, depth) : std::nullopt;
}

/// Without its launch, `min(n - start, 256u)` is all that says that a kernel's tile starts inside.
bool needsLaunch(const Builder& builder, ValueId difference) {
  const Program& program = builder.program();
  return builder.inKernel() && !program.launches[builder.launch()].visible &&
         dependsOn(program.values, difference, [&](ValueId id) {
           return program[id].op == Op::Input && isCoordinate(program[id].kind);
         });
}

/// As a bounds test, it is read in ideal integers and need not fit. The machine needs no such test.
ValueId isNegative(Builder& builder, ValueId difference) {
  if (builder.typeOf(difference).isWide()) difference = builder.convert(difference, kInt64);
  const ValueId zero = builder.constant(0, builder.typeOf(difference));
  const ValueId test =
      builder.add({.op = Op::Less, .type = kBool, .operands = {difference, zero, kNoValue}});
  builder.edit(test).isBoundsTest = true;
  return test;
}

}  // namespace

ValueId addWithNegativeCase(Builder& builder, Value value) {
  // In `for (i = 0; n - i >= 4; i += 4)`, the loop ends before the difference turns negative.
  const bool isUse = value.op == Op::Min || (isComparison(value.op) && !builder.mayEndLoop());
  const std::optional<NegativeCase> known =
      isUse ? negativeCaseOf(builder.program(), value, kMostDepth) : std::nullopt;
  const ValueId result = builder.add(std::move(value));
  if (!known || !known->isSettled() || needsLaunch(builder, known->difference)) return result;
  const ValueId constant = builder.constant(known->ends[0], builder.typeOf(result));
  return builder.select(isNegative(builder, known->difference), constant, result);
}

}  // namespace widthlint
