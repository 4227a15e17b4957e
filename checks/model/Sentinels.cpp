#include "checks/model/Sentinels.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Steps between an input and its test. Shared operands make the walk exponential in them.
constexpr int kMostSteps = 5;
/// Code with a larger constant, such as a type's limit, looks for an overflow and not for a sign.
constexpr IntType kSmallConstants{16, true};

/// The least value that the input can really have. Its range starts there, unless it is assumed.
Int leastOf(const Value& input) {
  if (input.kind == InputKind::Dimension) return std::min<Int>(input.low, 0);
  const bool isFromOutside = input.kind == InputKind::Parameter || input.kind == InputKind::Table ||
                             input.kind == InputKind::Tunable;
  // A small range, as of a tensor's rank, was stated on purpose.
  const bool isOpen = input.low <= 0 && input.high >= std::min(input.type.max(), kInt32.max());
  return isFromOutside && isOpen ? input.type.min() : input.low;
}

void widen(Value& input, Int sentinel) {
  if (sentinel >= leastOf(input)) input.low = std::min(input.low, sentinel);
  // As for `npos`. The upper half of the type is assumed to be unused, like the negative numbers.
  if (input.type == kUInt64 && input.high >= kInt64.max())
    input.high = std::clamp(sentinel, input.high, kUInt64.max());
}

/// The greatest `x`, and so the nearest to the usual values, for which `x op constant` is at most
/// `result`.
std::optional<Int> leftOperandFor(Op op, Int constant, Int result) {
  switch (op) {
    case Op::Add: return result - constant;
    case Op::Sub: return result + constant;
    case Op::Shl:
    case Op::Mul: {
      const std::optional<Int> factor = applyIdeal(op, 1, constant);
      if (!factor || *factor <= 0) return std::nullopt;
      return result / *factor - (result % *factor < 0 ? 1 : 0);
    }
    case Op::Div:
      if (constant <= 0) return std::nullopt;
      return result < 0 ? result * constant : (result + 1) * constant - 1;
    case Op::Shr: {
      const std::optional<Int> next = applyIdeal(Op::Shl, result + 1, constant);
      return next ? std::optional(*next - 1) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

/// Lets `id` take that value, by the inputs that it passes on.
void admit(Program& program, ValueId id, Int sentinel, int steps = kMostSteps) {
  Value& value = program.values[program.skipCopies(id)];
  if (value.op == Op::Input) return widen(value, sentinel);
  if (steps-- == 0 || value.type.isBool()) return;
  const auto [a, b, c] = value.operands;
  switch (value.op) {
    case Op::Constant:
    case Op::Not:
    case Op::Counter: return;
    case Op::Convert: {
      const IntType from = program[a].type;
      return admit(program, a, from.bits == value.type.bits ? from.wrap(sentinel) : sentinel,
                   steps);
    }
    case Op::Negate: return admit(program, a, -sentinel, steps);
    case Op::Select:
    case Op::Min:
    case Op::Max:
    case Op::Or:
      for (const ValueId side : operandsOf(value).last(2)) admit(program, side, sentinel, steps);
      return;
    default: break;
  }
  const std::optional<Int> left = program.constantOf(a);
  const std::optional<Int> right = program.constantOf(b);
  const std::optional<Int> constant = right ? right : left;
  if (!constant || !kSmallConstants.holds(*constant)) return;
  if (!right && value.op == Op::Sub) return admit(program, b, *left - sentinel, steps);
  if (!right && value.op != Op::Add && value.op != Op::Mul) return;
  if (const std::optional<Int> operand = leftOperandFor(value.op, *constant, sentinel))
    admit(program, right ? a : b, *operand, steps);
}

/// Admits the values on both sides of the constant that `test` compares its operand `side` with.
void admitOutcomes(Program& program, const Value& test, unsigned side) {
  const ValueId tested = test.operands[side];
  const std::optional<Int> constant = program.constantOf(test.operands[1 - side]);
  if (!constant) return;
  if (!isOrdering(test.op)) return admit(program, tested, *constant);
  // A bound with no origin is widthlint's own, such as a limit of the launch.
  if (test.origin == kNoOrigin || *constant <= kSmallConstants.min() || *constant > 1) return;
  const Int below = (test.op == Op::Less) == (side == 0) ? *constant - 1 : *constant;
  for (const Int value : {below, below + 1})
    if (program[tested].type.holds(value)) admit(program, tested, value);
}

/// Whether it keeps only the sign of its operand `side`, as `axis >> 31` does.
bool takesSign(const Program& program, const Value& value, unsigned side) {
  const std::optional<Int> constant = program.constantOf(value.operands[1 - side]);
  const unsigned signBit = value.type.bits - 1;
  if (value.op == Op::Shr) return side == 0 && constant == signBit;
  return value.op == Op::And && constant == value.type.wrap(powerOfTwo(signBit));
}

}  // namespace

void admitSentinels(Program& program) {
  for (const Value& value : program.values) {
    if (operandCount(value.op) != 2) continue;
    for (const unsigned side : {0, 1}) {
      if (isComparison(value.op))
        admitOutcomes(program, value, side);
      else if (takesSign(program, value, side))
        admit(program, value.operands[side], value.type.wrap(-1));
    }
  }
}

}  // namespace widthlint
