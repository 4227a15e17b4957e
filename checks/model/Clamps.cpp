#include "checks/model/Clamps.h"

namespace widthlint {
namespace {

/// Shared operands make a sum's terms exponential in its depth. Deeper parts count as one term.
constexpr int kMostDepth = 4;

/// `op(value, constant)`.
struct Step {
  Op op;
  ValueId value;
  ValueId constant;
};

/// Reads `a < b ? a : b` and its kin.
std::optional<Op> extremumIn(const Program& program, const Value& selection) {
  auto [condition, first, second] = selection.operands;
  for (; program[condition].op == Op::Not; condition = program[condition].operands[0])
    std::swap(first, second);
  const Value& test = program[condition];
  const auto compares = [&](ValueId a, ValueId b) {
    return isOrdering(test.op) && program.skipCopies(test.operands[0]) == program.skipCopies(a) &&
           program.skipCopies(test.operands[1]) == program.skipCopies(b);
  };
  if (compares(first, second)) return Op::Min;
  return compares(second, first) ? std::optional(Op::Max) : std::nullopt;
}

/// Nothing unless a constant bounds or divides.
std::optional<Step> stepOf(const Program& program, const Value& value) {
  const auto [a, b, c] = value.operands;
  Step step{value.op, a, b};
  if (value.op == Op::Select) step = {extremumIn(program, value).value_or(Op::Select), b, c};
  const bool bounds = step.op == Op::Min || step.op == Op::Max;
  if (!bounds && step.op != Op::Div && step.op != Op::Shr) return std::nullopt;
  if (bounds && program.constantOf(step.value)) std::swap(step.value, step.constant);
  return program.constantOf(step.constant) ? std::optional(step) : std::nullopt;
}

struct Terms {
  std::vector<ValueId> added;
  std::vector<ValueId> subtracted;

  void collect(const Program& program, ValueId id, bool isAdded = true, int depth = 0) {
    const Value& value = program[program.skipCopies(id)];
    if (depth == kMostDepth || (value.op != Op::Add && value.op != Op::Sub))
      return (isAdded ? added : subtracted).push_back(id);
    collect(program, value.operands[0], isAdded, depth + 1);
    collect(program, value.operands[1], isAdded == (value.op == Op::Add), depth + 1);
  }
};

/// With no folding and no sink, since it is no code of the user's.
ValueId make(Builder& builder, Op op, ValueId a, ValueId b, OriginId origin = kNoOrigin) {
  return builder.add({.op = op,
                      .type = isComparison(op) ? kBool : builder.typeOf(a),
                      .operands = {a, b, kNoValue},
                      .origin = origin});
}

ValueId sumOf(Builder& builder, std::span<const ValueId> terms, OriginId origin) {
  ValueId sum = terms.front();
  for (const ValueId term : terms.subspan(1)) sum = make(builder, Op::Add, sum, term, origin);
  return sum;
}

/// The same number for the machine, but one that is never negative in ideal integers. Nothing
/// unless it is a difference, or up to `steps` steps from one.
std::optional<ValueId> wrappedDifference(Builder& builder, ValueId id, int steps) {
  const Value value = builder[builder.program().skipCopies(id)];
  if (const std::optional<Step> step = stepOf(builder.program(), value)) {
    const auto whole =
        steps > 0 ? wrappedDifference(builder, step->value, steps - 1) : std::nullopt;
    if (!whole) return std::nullopt;
    return make(builder, step->op, *whole, step->constant, value.origin);
  }
  Terms terms;
  terms.collect(builder.program(), id);
  // `n - 1` rules out only small sizes.
  if (std::ranges::all_of(terms.subtracted,
                          [&](ValueId term) { return builder.constantOf(term).has_value(); }))
    return std::nullopt;
  const ValueId added = sumOf(builder, terms.added, value.origin);
  const ValueId subtracted = sumOf(builder, terms.subtracted, value.origin);
  const ValueId one = builder.constant(1, value.type);
  // The maximum lets ranges alone show that these steps fit.
  const ValueId deficit = make(builder, Op::Max, make(builder, Op::Sub, subtracted, added), one);
  const ValueId turned = make(builder, Op::Sub, builder.constant(value.type.max(), value.type),
                              make(builder, Op::Sub, deficit, one));
  return builder.add({.op = Op::Select,
                      .type = value.type,
                      .operands = {make(builder, Op::Less, added, subtracted), turned, id}});
}

}  // namespace

std::optional<ValueId> clampOfDifference(Builder& builder, const Value& value) {
  if (value.type != kUInt32 && value.type != kUInt64) return std::nullopt;
  const Program& program = builder.program();
  const std::optional<Step> outer = stepOf(program, value);
  if (!outer || (outer->op != Op::Min && outer->op != Op::Max)) return std::nullopt;
  const std::optional<Step> inner = stepOf(program, program[program.skipCopies(outer->value)]);
  const bool hasBothEnds = inner && inner->op == (outer->op == Op::Min ? Op::Max : Op::Min);
  // In a kernel, `min(n - start, 256u)` is the length of a tile, and says that it starts inside.
  if (!hasBothEnds && (outer->op == Op::Max || builder.inKernel())) return std::nullopt;
  const std::optional<ValueId> wrapped = wrappedDifference(builder, outer->value, kMostDepth);
  if (!wrapped) return std::nullopt;
  return make(builder, outer->op, *wrapped, outer->constant, value.origin);
}

}  // namespace widthlint
