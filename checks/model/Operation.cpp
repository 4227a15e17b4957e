#include "checks/model/Operation.h"

#include <algorithm>

namespace widthlint {
namespace {

std::optional<Int> multiplyAdd(Int a, Int b, Int addend) {
  Int result = 0;
  if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, addend, &result))
    return std::nullopt;
  return result;
}

Int lowProduct(Int a, Int b) {
  const uint64_t wrapped = static_cast<uint64_t>(a) * static_cast<uint64_t>(b);
  return wrapped;
}

bool isShiftAmount(Int amount) { return amount >= 0 && amount < 64; }

}  // namespace

std::optional<Int> applyIdeal(Op op, Int a, Int b, Int c) {
  switch (op) {
    case Op::Constant:
    case Op::Input:
    case Op::Copy:
    case Op::Convert: return a;
    case Op::Negate: return -a;
    case Op::Not: return a == 0;
    case Op::Add: return multiplyAdd(b, 1, a);
    case Op::Sub: return multiplyAdd(b, -1, a);
    case Op::Mul: return multiplyAdd(a, b, 0);
    case Op::Div: return b == 0 ? std::nullopt : std::optional(a / b);
    case Op::Rem: return b == 0 ? std::nullopt : std::optional(a % b);
    case Op::Shl: return isShiftAmount(b) ? multiplyAdd(a, Int{1} << b, 0) : std::nullopt;
    case Op::Shr: return isShiftAmount(b) ? std::optional(a >> b) : std::nullopt;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Equal: return a == b;
    case Op::NotEqual: return a != b;
    case Op::Select: return a != 0 ? b : c;
    case Op::Counter: return multiplyAdd(b, c, a);
  }
  return std::nullopt;
}

std::optional<Int> applyMachine(Op op, IntType type, Int a, Int b, Int c) {
  if (op == Op::Mul) return type.wrap(lowProduct(a, b));
  if (op == Op::Counter) return type.wrap(a + lowProduct(b, c));
  const std::optional<Int> result = applyIdeal(op, a, b, c);
  if (!result) return std::nullopt;
  return type.wrap(*result);
}

}  // namespace widthlint
