#include "checks/sizes/Magnitude.h"

#include <algorithm>
#include <bit>

#include "checks/model/Traversal.h"
#include "llvm/ADT/DenseMap.h"

namespace widthlint {
namespace {

constexpr int kSmall = 6;
constexpr int kDimension = kBitsOfTwoDimensions / 2;
constexpr int kStride = 16;
constexpr int kCount = 30;

int bitsOf(Int number) {
  return number <= 1 ? 0 : static_cast<int>(std::bit_width(static_cast<uint64_t>(number))) - 1;
}

int bitsOfInput(const Value& input, NameTable& names) {
  const NameFacts& facts = names[input.name];
  const int most = bitsOf(std::min(input.high, facts.typical.value_or(input.high)));
  switch (input.kind) {
    case InputKind::Count: return kCount;
    case InputKind::ThreadIndex:
    case InputKind::BlockSize:
    case InputKind::Tunable:
    case InputKind::Resource:
    case InputKind::Unknown: return std::min(most, kSmall);
    default: break;
  }
  if (input.kind == InputKind::Stride || (facts.mayBeLarge && input.kind != InputKind::Dimension))
    return std::min(most, kStride);
  // A size is usually well below its bound.
  return std::min(most * 2 / 3, kDimension);
}

}  // namespace

int typicalBits(const Program& program, ValueId root, NameTable& names) {
  llvm::DenseMap<ValueId, int> bits;
  const auto estimate = [&](const Value& value) {
    const auto of = [&](unsigned index) { return bits.lookup(value.operands[index]); };
    const auto shift = [&] {
      return static_cast<int>(
          std::clamp<Int>(program.constantOf(value.operands[1]).value_or(kSmall), 0, kCount));
    };
    switch (value.op) {
      case Op::Constant: return bitsOf(value.low);
      case Op::Input: return bitsOfInput(value, names);
      case Op::Mul: return of(0) + of(1);
      case Op::Shl: return of(0) + shift();
      // A quotient is one coordinate of a flat position.
      case Op::Div: return std::max(of(0) - of(1), std::min(of(0), kDimension - 1));
      case Op::Shr: return std::max(of(0) - shift(), 0);
      case Op::Rem:
      case Op::And:
      case Op::Min: return std::min(of(0), of(1));
      case Op::Select: return std::max(of(1), of(2));
      case Op::Counter: return std::max(of(0), of(1) + of(2));
      default: return operandCount(value.op) == 1 ? of(0) : std::max(of(0), of(1));
    }
  };
  Traversal(program.values).visit(root, [&](ValueId id) {
    const int result = program[id].type.isBool() ? 0 : estimate(program[id]);
    bits[id] = std::min<int>(result, kInt64.bits);
  });
  return bits[root];
}

}  // namespace widthlint
