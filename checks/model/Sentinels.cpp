#include "checks/model/Sentinels.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Branches may choose among several inputs before the test. This bounds the walk.
constexpr int kMostSelections = 3;

/// The least value that the input can really have. Its range starts there, unless it is assumed.
Int leastOf(const Value& input) {
  if (input.kind == InputKind::Dimension) return std::min<Int>(input.low, 0);
  const bool isFromOutside = input.kind == InputKind::Parameter || input.kind == InputKind::Table ||
                             input.kind == InputKind::Tunable;
  // A small range, as of a tensor's rank, was stated on purpose.
  const bool isOpen = input.low <= 0 && input.high >= std::min(input.type.max(), kInt32.max());
  return isFromOutside && isOpen ? input.type.min() : input.low;
}

void admit(Program& program, ValueId id, Int sentinel, int selections = kMostSelections) {
  Value& value = program.values[program.skipConversions(id)];
  if (value.op == Op::Select && selections > 0)
    for (const ValueId arm : operandsOf(value).subspan(1))
      admit(program, arm, sentinel, selections - 1);
  if (value.op != Op::Input) return;
  if (sentinel >= leastOf(value)) value.low = std::min(value.low, sentinel);
  // As for `npos`. The upper half of the type is assumed to be unused, like the negative numbers.
  if (value.type == kUInt64 && value.kind == InputKind::Parameter && value.high >= kInt64.max())
    value.high = std::max(value.high, sentinel);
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
    // One with no origin is widthlint's own, such as a limit of the launch.
    if (!isComparison(test.op) || test.origin == kNoOrigin) continue;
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
