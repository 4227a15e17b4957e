#include "checks/model/Sentinels.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Steps between an input and its test. Shared operands make the walk exponential in them.
constexpr int kMostSteps = 5;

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

/// Lets `id` take that value, by the inputs that it passes on.
void admit(Program& program, ValueId id, Int sentinel, int steps = kMostSteps) {
  Value& value = program.values[program.skipCopies(id)];
  if (value.op == Op::Input) return widen(value, sentinel);
  if (steps-- == 0 || value.type.isBool()) return;
  const auto [a, b, c] = value.operands;
  switch (value.op) {
    case Op::Convert: {
      const IntType from = program[a].type;
      return admit(program, a, from.bits == value.type.bits ? from.wrap(sentinel) : sentinel,
                   steps);
    }
    case Op::Add:
      if (const std::optional<Int> added = program.constantOf(b); added && *added <= INT16_MAX)
        admit(program, a, sentinel - *added, steps);
      return;
    case Op::Select:
    case Op::Min:
    case Op::Max:
    case Op::Or:
      for (const ValueId side : operandsOf(value).last(2)) admit(program, side, sentinel, steps);
      return;
    default: return;
  }
}

/// The value nearest to the usual ones for which the test has its other outcome.
std::optional<Int> sentinelOf(const Value& test, Int constant, bool isConstantOnRight) {
  if (!isOrdering(test.op)) return constant;
  // A test against a type's limit looks for an overflow, and says nothing of the values.
  if (constant <= INT16_MIN || constant > 1) return std::nullopt;
  return (test.op == Op::Less) == isConstantOnRight ? constant - 1 : constant;
}

}  // namespace

void admitSentinels(Program& program) {
  for (const Value& test : program.values) {
    // A bound with no origin is widthlint's own, such as a limit of the launch.
    if (!isComparison(test.op) || (isOrdering(test.op) && test.origin == kNoOrigin)) continue;
    for (const unsigned side : {0, 1}) {
      const ValueId tested = test.operands[side];
      const std::optional<Int> constant = program.constantOf(test.operands[1 - side]);
      const std::optional<Int> sentinel =
          constant ? sentinelOf(test, *constant, side == 0) : std::nullopt;
      if (sentinel && program[tested].type.holds(*sentinel)) admit(program, tested, *sentinel);
    }
  }
}

}  // namespace widthlint
