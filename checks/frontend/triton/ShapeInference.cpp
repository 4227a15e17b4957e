// Python declares no shapes. Assertions, and the strides that a kernel's accesses use, show a
// tensor's rank and which sizes are equal.

#include "checks/frontend/triton/Tensors.h"
#include "checks/model/Traversal.h"

namespace widthlint::triton {

void Tensors::learnFromPath() {
  for (const auto& [id, holds] : arithmetic_.pathLiterals()) {
    const Value& test = builder_[id];
    if (test.op != (holds ? Op::Equal : Op::NotEqual)) continue;
    const ValueId tested = arithmetic_.withoutCopies(test.operands[0]);
    const Int value = builder_.constantOf(test.operands[1]).value_or(0);
    if (const auto rank = ranks_.find(tested);
        rank != ranks_.end() && value > 0 && value <= kMostDimensions)
      learn(*rank->second, {.rank = static_cast<unsigned>(value)});
    if (const auto outer = outerStrides_.find(tested); outer != outerStrides_.end() && value == 1)
      learn(*outer->second, {.isPermuted = true});
  }
}

void Tensors::equate(ValueId a, ValueId b) {
  a = arithmetic_.withoutCopies(a);
  b = arithmetic_.withoutCopies(b);
  // The size that was met first stays, since the code has usually named it.
  for (const auto& [size, value] :
       {std::pair(std::max(a, b), std::min(a, b)), {std::min(a, b), std::max(a, b)}}) {
    // A tensor that is only counted takes its length from an axis that was met before it.
    const bool isAxis = builder_[size].kind == InputKind::Dimension ||
                        (builder_[size].axis.measure == Measure::Sizes && size > value &&
                         builder_[value].kind == InputKind::Dimension);
    if (builder_[size].op != Op::Input || !isAxis ||
        dependsOn(builder_.program().values, value, [&](ValueId id) { return id == size; }))
      continue;
    builder_.define(size, value);
    return;
  }
}

void Tensors::equateShapes(Unknown& a, Unknown& b) {
  Extents& first = extentsOf(a);
  Extents& second = extentsOf(b);
  for (const auto& [from, to] : {std::pair(&first, &second), {&second, &first}}) {
    const auto count = static_cast<unsigned>(from->sizes.size());
    const auto leading = static_cast<unsigned>(from->rest.value_or(0));
    learn(*to, from->rest ? Inferences::Axes{.leading = leading, .trailing = count - leading - 1}
                          : Inferences::Axes{.rank = count});
  }
  if (first.rest == second.rest && first.sizes.size() == second.sizes.size())
    for (size_t index = 0; index < first.sizes.size(); ++index)
      equate(first.sizes[index], second.sizes[index]);
}

void Tensors::findScales(ValueId offset, bool isTerm, std::set<Extents*>& scales,
                         unsigned& budget) const {
  if (const auto stride = stridesRead_.find(offset); stride != stridesRead_.end()) {
    scales.insert(stride->second.get());
    return;
  }
  const Value& value = builder_[offset];
  const bool passesOn = value.op == Op::Copy || value.op == Op::Convert || value.op == Op::Add ||
                        value.op == Op::Sub || value.op == Op::Negate || value.op == Op::Select;
  if (budget > 0 && (passesOn || value.op == Op::Mul)) {
    --budget;
    std::set<Extents*> found;
    for (const ValueId operand : operandsOf(value).subspan(value.op == Op::Select ? 1 : 0))
      findScales(operand, isTerm && passesOn, found, budget);
    if (found.empty() && isTerm && !passesOn) found.insert(nullptr);
    scales.merge(found);
  } else if (isTerm && builder_.constantOf(offset) != 0) {
    scales.insert(nullptr);
  }
}

void Tensors::learnFromAccesses() {
  if (inferences_.changed) return;
  std::map<Extents*, bool> isAlwaysScaled;
  for (const ValueId offset : accesses_) {
    std::set<Extents*> scales;
    unsigned budget = 256;
    findScales(offset, true, scales, budget);
    const bool isScaled = scales.erase(nullptr) == 0;
    for (Extents* extents : scales)
      isAlwaysScaled.try_emplace(extents, true).first->second &= isScaled;
  }
  for (const auto& [extents, isScaled] : isAlwaysScaled)
    if (isScaled && extents->rest == extents->stridesRead &&
        extents->sizes.size() <= 2 * extents->stridesRead + 1)
      learn(*extents, {.rank = static_cast<unsigned>(extents->stridesRead)});
}

}  // namespace widthlint::triton
