#pragma once

#include "checks/model/Program.h"
#include "llvm/ADT/BitVector.h"

namespace widthlint {

struct Condition {
  ValueId value = kNoValue;
  bool holds = true;

  friend bool operator==(Condition, Condition) = default;
};

/// A narrow result that must fit its type for a sink to be right. Sums and products only need
/// their operands modulo 2^bits, so what matters is the last of them before anything that reads
/// the whole number: a widening, a division, a comparison or the sink.
struct Obligation {
  ValueId value = kNoValue;
  std::vector<Condition> conditions;  ///< The selections that route it to the sink.
};

/// Whether only the low bits of operand `index` reach the low bits of the result.
inline bool passesLowBits(const Program& program, ValueId id, unsigned index) {
  const Value& value = program[id];
  switch (value.op) {
    case Op::Copy:
    case Op::Negate:
    case Op::Add:
    case Op::Sub:
    case Op::Mul: return true;
    case Op::Shl: return index == 0;
    case Op::Counter:
      return index == 0 || (index == 1 && program[value.operands[1]].type.bits == value.type.bits);
    case Op::Convert: return program[value.operands[0]].type.bits == value.type.bits;
    default: return false;
  }
}

/// Whether the machine result can differ from the ideal one while all the operands are right.
inline bool canWrap(const Program& program, ValueId id) {
  const Value& value = program[id];
  if (!value.type.isNarrow()) return false;
  if (value.op == Op::Convert) return !value.type.holds(program[value.operands[0]].type);
  return value.op != Op::Copy && passesLowBits(program, id, 0);
}

/// The operand of `id` that a non-negative mask or a power-of-two modulus reduces to its low bits.
std::optional<unsigned> maskedOperand(const Program& program, ValueId id);

/// `id` and the narrow sums, products and copies that it is made of, operands first.
std::vector<ValueId> arithmeticOf(const Program& program, ValueId id);

/// The obligations under `root`, innermost first. The values visited are added to `work`. If
/// given, `mayGoWrong` is false for values under which nothing needs a look.
std::vector<Obligation> obligationsOf(const Program& program, ValueId root, size_t* work = nullptr,
                                      const llvm::BitVector* mayGoWrong = nullptr);

/// A sink for each update of a loop variable that has no closed form and that a sink needs. Such a
/// variable is taken to be right at the top of an iteration, so the update must keep it so.
std::vector<Sink> unsolvedUpdates(const Program& program);

}  // namespace widthlint
