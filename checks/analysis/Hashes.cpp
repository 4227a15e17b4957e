#include "checks/analysis/Hashes.h"

#include <algorithm>

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// A smaller odd factor is more likely a size than a hash's multiplier.
constexpr Int kLeastMultiplier = 1 << 16;
/// A smaller shift unpacks bytes or vectors.
constexpr Int kLeastReducingShift = 8;

bool hasMultiplier(const Program& program, const Value& product) {
  return product.op == Op::Mul && std::ranges::any_of(operandsOf(product), [&](ValueId operand) {
           const Int factor = program.constantOf(program.skipConversions(operand)).value_or(0);
           return factor % 2 != 0 && (factor > kLeastMultiplier || factor < -kLeastMultiplier);
         });
}

/// Its result is in a range, whatever its operands were.
bool isReduced(const Program& program, const Value& value) {
  const bool masks = value.op == Op::And && program.constantOf(value.operands[1]) < kInt32.max();
  return masks || value.type.isBool() || value.op == Op::Rem || value.op == Op::Div ||
         value.op == Op::Min;
}

/// `sum = sum * 31 + letter`.
bool isFolded(const Program& program, ValueId variable, ValueId next) {
  llvm::DenseSet<ValueId> carriers{variable};
  bool isScrambled = false;
  Traversal(program.values)
      .visit(
          next, [&](ValueId id) { return id >= variable && !isReduced(program, program[id]); },
          [&](ValueId id) {
            const Value& step = program[id];
            if (llvm::none_of(operandsOf(step),
                              [&](ValueId used) { return carriers.contains(used); }))
              return;
            carriers.insert(id);
            isScrambled |= step.op == Op::Xor || ((step.op == Op::Mul || step.op == Op::Shl) &&
                                                  program.constantOf(step.operands[1]));
          });
  return isScrambled;
}

}  // namespace

void markHashes(Program& program) {
  struct Traits {
    bool isScrambled = false;  ///< An exclusive or with it mixes bits.
    bool varies = false;
  };
  std::vector<Traits> traits(program.values.size());
  const auto mark = [&](ValueId id) {
    Value& value = program.values[id];
    const auto update = program.unsolved.find(id);
    const bool isUnsolved = update != program.unsolved.end();
    const bool multiplies = hasMultiplier(program, value);
    // Signed overflow is undefined, so nobody means it.
    const bool wraps = !value.type.isSigned;
    Traits own{
        multiplies || isUnsolved || (wraps && (value.op == Op::Shl || value.op == Op::Shr)),
        isUnsolved || value.op == Op::Xor || (value.op == Op::Input && isPosition(value.kind))};
    bool isMixed =
        wraps && (multiplies || (isUnsolved && isFolded(program, id, update->second.next)));
    for (const ValueId operand : operandsOf(value)) {
      own.isScrambled |= traits[operand].isScrambled;
      own.varies |= traits[operand].varies;
      isMixed |= program[operand].mixing != Mixing::None;
    }
    isMixed |= value.op == Op::Xor && own.isScrambled;
    if (isReduced(program, value)) isMixed = own.isScrambled = false;
    traits[id] = own;
    value.mixing = !isMixed ? Mixing::None : own.varies ? Mixing::PerThread : Mixing::Uniform;
  };
  Traversal traversal(program.values);
  for (ValueId id = 0; id < program.values.size(); ++id) traversal.visit(id, mark);
}

bool isWideHashProduct(std::span<const Value> values, const Value& value) {
  return value.op == Op::Mul && value.type == kUInt64 &&
         std::ranges::any_of(operandsOf(value), [&](ValueId id) {
           while (values[id].op == Op::Copy) id = values[id].operands[0];
           const Value& factor = values[id];
           return factor.op == Op::Constant && factor.low > kUInt32.max() && factor.low % 2 != 0;
         });
}

bool reducesHash(const Program& program, ValueId id, unsigned index) {
  const Value& value = program[id];
  const Mixing mixing = program[value.operands[index]].mixing;
  if (mixing == Mixing::None) return false;
  if (isComparison(value.op)) return mixing == Mixing::PerThread;
  return value.op == Op::And || (index == 0 && value.op == Op::Rem) ||
         (index == 0 && value.op == Op::Shr &&
          program.constantOf(value.operands[1]).value_or(kLeastReducingShift) >=
              kLeastReducingShift);
}

}  // namespace widthlint
