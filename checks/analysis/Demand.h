#pragma once

#include "checks/model/Program.h"
#include "llvm/ADT/BitVector.h"

namespace widthlint {

struct Condition {
  ValueId value = kNoValue;
  bool holds = true;
};

/// A narrow result that must fit its type for a sink to be right. Sums and products only need
/// their operands modulo 2^bits, so what matters is the last of them before anything that reads
/// the whole number: a widening, a division, a comparison or the sink.
struct Obligation {
  ValueId value = kNoValue;
  std::vector<Condition> conditions;  ///< The selections that route it to the sink.
};

/// Whether the machine result can differ from the ideal one while all the operands are right.
bool canWrap(const Program& program, ValueId id);

/// Whether only the low bits of operand `index` reach the low bits of the result.
bool passesLowBits(const Program& program, ValueId id, unsigned index);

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
