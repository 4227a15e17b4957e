#include "checks/analysis/Hashes.h"

#include <algorithm>

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

constexpr Int kLeastMultiplier = 1 << 16;
/// A smaller shift unpacks bytes or vectors.
constexpr Int kLeastReducingShift = 8;
/// Past this, the value is taken for no hash, and examined.
constexpr size_t kMostValues = 96;

/// Whether `test` holds for a value whose bits reach `root` unreduced.
template <typename Test>
bool anyPart(const Program& program, ValueId root, Test test) {
  llvm::SmallVector<ValueId, 16> parts{root};
  for (size_t next = 0; next < parts.size() && next < kMostValues; ++next) {
    const ValueId id = parts[next];
    const Value& value = program[id];
    if (value.type.isBool()) continue;
    if (test(id)) return true;
    const bool masks = value.op == Op::And && program.constantOf(value.operands[1]) < kInt32.max();
    if (masks || value.op == Op::Rem || value.op == Op::Div || value.op == Op::Min) continue;
    for (const ValueId operand : operandsOf(value))
      if (program[operand].op != Op::Constant && !llvm::is_contained(parts, operand))
        parts.push_back(operand);
  }
  return false;
}

bool hasMultiplier(const Program& program, const Value& product) {
  return product.op == Op::Mul && std::ranges::any_of(operandsOf(product), [&](ValueId operand) {
           const Int factor = program.constantOf(program.skipConversions(operand)).value_or(0);
           return factor % 2 != 0 && (factor > kLeastMultiplier || factor < -kLeastMultiplier);
         });
}

bool isMixingStep(const Program& program, ValueId id) {
  const Value& value = program[id];
  if (value.op == Op::Xor)
    return anyPart(program, id, [&](ValueId part) {
      const Value& step = program[part];
      const bool shifts = step.op == Op::Shl || step.op == Op::Shr;
      return hasMultiplier(program, step) || (shifts && !step.type.isSigned) ||
             program.unsolved.contains(part);
    });
  // Signed overflow is undefined, so nobody means it.
  if (value.type.isSigned) return false;
  if (hasMultiplier(program, value)) return true;
  const auto update = program.unsolved.find(id);
  return update != program.unsolved.end() &&
         anyPart(program, update->second.next, [&](ValueId part) {
           const Value& step = program[part];
           return (step.op == Op::Mul || step.op == Op::Shl || step.op == Op::Xor) &&
                  program.constantOf(step.operands[1]).has_value() != (step.op == Op::Xor) &&
                  anyPart(program, part, [&](ValueId factor) { return factor == id; });
         });
}

}  // namespace

bool mixesBits(const Program& program, ValueId id) {
  return anyPart(program, id, [&](ValueId part) { return isMixingStep(program, part); });
}

bool isComparedHash(const Program& program, ValueId id) {
  return mixesBits(program, id) && dependsOn(program.values, id, [&](ValueId used) {
           const Value& value = program[used];
           return value.op == Op::Xor || program.unsolved.contains(used) ||
                  (value.op == Op::Input && isPosition(value.kind));
         });
}

bool reducesHash(const Program& program, ValueId id, unsigned index) {
  const Value& value = program[id];
  if (isComparison(value.op)) return isComparedHash(program, value.operands[index]);
  const bool reduces =
      (value.op == Op::And && !value.type.isBool()) || (index == 0 && value.op == Op::Rem) ||
      (index == 0 && value.op == Op::Shr &&
       program.constantOf(value.operands[1]).value_or(kLeastReducingShift) >= kLeastReducingShift);
  return reduces && mixesBits(program, value.operands[index]);
}

}  // namespace widthlint
