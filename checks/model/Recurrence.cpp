#include "checks/model/Recurrence.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

struct Step {
  ValueId amount = kNoValue;  ///< None for a step of zero.
  bool everyIteration = true;
};

class StepFinder {
 public:
  StepFinder(Builder& builder, ValueId placeholder, const std::set<ValueId>& changing)
      : builder_(builder), placeholder_(placeholder), changing_(changing) {}

  /// How much more `id` is than the placeholder.
  std::optional<Step> stepTo(ValueId id) {
    if (id == placeholder_) return Step{};
    if (--budget_ < 0) return std::nullopt;
    const auto [a, b, c] = builder_[id].operands;
    switch (builder_[id].op) {
      case Op::Copy:
      case Op::Convert:
        if (builder_.typeOf(id).bits < builder_.typeOf(placeholder_).bits) return std::nullopt;
        return stepTo(a);
      case Op::Add:
        if (isFixed(b)) return plus(stepTo(a), b);
        return isFixed(a) ? plus(stepTo(b), a) : std::nullopt;
      case Op::Sub:
        if (!isFixed(b)) return std::nullopt;
        return plus(stepTo(a), builder_.negate(builder_.convert(b, kInt64), kNoOrigin));
      case Op::Select: return eitherStep(stepTo(b), stepTo(c));
      default: return std::nullopt;
    }
  }

  /// The operation, if `id` only scales the placeholder.
  std::optional<Op> scaling(ValueId id) const {
    const Value& value = builder_[builder_.program().skipConversions(id)];
    if (operandCount(value.op) != 2 ||
        builder_.program().skipConversions(value.operands[0]) != placeholder_)
      return std::nullopt;
    return value.op;
  }

 private:
  bool isFixed(ValueId id) const {
    return !dependsOn(builder_.program().values, id,
                      [&](ValueId used) { return changing_.contains(used); });
  }

  std::optional<Step> plus(std::optional<Step> step, ValueId amount) {
    if (!step) return step;
    step->amount = step->amount == kNoValue
                       ? amount
                       : builder_.binaryIn(kInt64, Op::Add, step->amount, amount);
    return step;
  }

  static std::optional<Step> eitherStep(std::optional<Step> a, std::optional<Step> b) {
    if (!a || !b) return std::nullopt;
    if (a->amount == b->amount) return Step{a->amount, a->everyIteration && b->everyIteration};
    if (a->amount != kNoValue && b->amount != kNoValue) return std::nullopt;
    return Step{std::min(a->amount, b->amount), false};
  }

  Builder& builder_;
  ValueId placeholder_;
  const std::set<ValueId>& changing_;
  int budget_ = 256;
};

}  // namespace

Value solveRecurrence(Builder& builder, const LoopVariable& variable, ValueId iteration,
                      const std::set<ValueId>& changing) {
  Value solved = builder[variable.placeholder];
  const auto become = [&](Op op, ValueId b = kNoValue, ValueId c = kNoValue) {
    solved.op = op;
    solved.operands = {variable.start, b, c};
    return solved;
  };
  StepFinder finder(builder, variable.placeholder, changing);
  if (const auto step = finder.stepTo(variable.next); step && !solved.type.isBool()) {
    if (step->amount == kNoValue) return become(Op::Copy);
    if (step->everyIteration) return become(Op::Counter, step->amount, iteration);
    const ValueId taken =
        builder.input(InputKind::Unknown, "steps of " + solved.name, kInt64, kNoOrigin);
    return become(Op::Counter, step->amount, builder.binary(Op::Min, taken, iteration));
  }
  const bool startsNegative = builder.constantOf(variable.start).value_or(0) < 0;
  solved.low = startsNegative ? solved.type.min() : 0;
  const std::optional<Op> scaling = finder.scaling(variable.next);
  const bool shrinks = scaling == Op::Div || scaling == Op::Shr;
  if (startsNegative || (!shrinks && scaling != Op::Mul && scaling != Op::Shl)) return solved;
  // `outer *= t.size(i)`: it holds the product of the axes so far.
  const Program& program = builder.program();
  const ValueId factor = program[program.skipConversions(variable.next)].operands[1];
  if (Axis axis = program[program.skipConversions(factor)].axis;
      scaling == Op::Mul && solved.type.isWide() && axis.measure == Measure::Size &&
      axis.position == Axis::kAnywhere) {
    const ValueId earlier = builder.input(InputKind::Dimension, solved.name, solved.type,
                                          solved.origin, 1, kInt64.max());
    builder.markAxis(earlier, axis.tensor, Measure::Sizes, Axis::kAnywhere);
    builder.edit(program.skipConversions(factor)).axis.isLastFactor = true;
    return become(Op::Mul, earlier);
  }
  const ValueId unknown = builder.input(InputKind::Unknown, solved.name, solved.type, kNoOrigin);
  return become(shrinks ? Op::Min : Op::Max, unknown);
}

std::optional<Value> solveAsCopy(Builder& builder, const LoopVariable& follower,
                                 const LoopVariable& leader) {
  const Program& program = builder.program();
  const auto copies = [&](ValueId copy, ValueId original) {
    copy = program.skipCopies(copy);
    original = program.skipCopies(original);
    const std::optional<Int> known = program.constantOf(copy);
    if (known && known == program.constantOf(original)) return true;
    return copy == original || (program[copy].op == Op::Convert &&
                                program.skipCopies(program[copy].operands[0]) == original);
  };
  if (!copies(follower.start, leader.start) || !copies(follower.next, leader.next))
    return std::nullopt;
  Value solved = builder[follower.placeholder];
  solved.op = Op::Copy;
  solved.operands = {builder.convert(leader.placeholder, solved.type,
                                     program[program.skipCopies(follower.next)].origin),
                     kNoValue, kNoValue};
  return solved;
}

}  // namespace widthlint
