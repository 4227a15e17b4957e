#pragma once

#include <optional>

#include "checks/model/Integer.h"

namespace widthlint {

/// The operands of a binary operation share one type, except a shift's amount. Truth values are
/// `u1`, and And, Or and Not serve as their logic.
enum class Op {
  Constant,
  Input,
  Copy,     ///< A variable, parameter, field or result that holds operand 0.
  Convert,  ///< Operand 0 in this value's type; ideally the same number.
  Negate,
  Not,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  Less,
  LessEqual,
  Equal,
  NotEqual,
  Select,   ///< Operand 0 ? operand 1 : operand 2.
  Counter,  ///< A loop variable: start (0) + step (1) * completed iterations (2).
};

constexpr unsigned operandCount(Op op) {
  switch (op) {
    case Op::Constant:
    case Op::Input: return 0;
    case Op::Copy:
    case Op::Convert:
    case Op::Negate:
    case Op::Not: return 1;
    case Op::Select:
    case Op::Counter: return 3;
    default: return 2;
  }
}

constexpr bool isLeaf(Op op) { return op == Op::Constant || op == Op::Input; }

/// Whether it makes a new number out of its operands, which a copy or a conversion does not.
constexpr bool isComputation(Op op) { return !isLeaf(op) && op != Op::Copy && op != Op::Convert; }

constexpr bool isOrdering(Op op) { return op == Op::Less || op == Op::LessEqual; }
constexpr bool isComparison(Op op) {
  return isOrdering(op) || op == Op::Equal || op == Op::NotEqual;
}

/// The result in unbounded integers. Empty for a division by zero, a shift amount outside
/// [0, 64), or a result past 128 bits.
std::optional<Int> applyIdeal(Op op, Int a, Int b = 0, Int c = 0);

/// The result in `type`, wrapping as two's complement hardware does.
std::optional<Int> applyMachine(Op op, IntType type, Int a, Int b = 0, Int c = 0);

}  // namespace widthlint
