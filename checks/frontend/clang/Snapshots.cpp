#include "checks/frontend/clang/Snapshots.h"

#include "checks/model/TensorSizes.h"

namespace widthlint {
namespace {

/// These keep a linked structure or a large table out of the fragment. The rest is unknown.
constexpr unsigned kMostDepth = 10;
constexpr size_t kMostCells = 1024;

}  // namespace

SnapshotId Snapshots::of(SymbolicValue symbolic) {
  cellsLeft_ = kMostCells;
  return builder_.reachable() ? ofSymbolic(symbolic, 0) : kNoSnapshot;
}

SnapshotId Snapshots::of(const InitialValue* initial) {
  if (const auto known = ids_.find(initial); known != ids_.end()) return known->second;
  initialValues_.push_back(initial);
  return ids_[initial] = builder_.addSnapshot({});
}

SnapshotId Snapshots::ofSymbolic(SymbolicValue symbolic, unsigned depth) {
  if (symbolic.is(SymbolicValue::Kind::Integer))
    return builder_.addSnapshot({.number = symbolic.value});
  if (symbolic.is(SymbolicValue::Kind::Place)) return ofCell(symbolic.cell, depth);
  if (!symbolic.is(SymbolicValue::Kind::Pointer) || !symbolic.cell ||
      builder_.constantOf(symbolic.value) != 0)
    return kNoSnapshot;
  return builder_.addSnapshot({.parts = {{kPointeePart, ofCell(symbolic.cell, depth + 1)}}});
}

SnapshotId Snapshots::ofCell(Cell* cell, unsigned depth) {
  if (depth > kMostDepth || cellsLeft_ == 0) return builder_.addSnapshot({});
  --cellsLeft_;
  if (cell->type.is(SourceType::Kind::Integer) || cell->type.is(SourceType::Kind::Pointer)) {
    const SnapshotId held = ofSymbolic(memory_.load(SymbolicValue::place(cell)), depth);
    return held == kNoSnapshot ? builder_.addSnapshot({}) : held;
  }
  // A write at an unknown position may have changed any element.
  const bool isChanged = cell->holdsVariableStores && cell->type.is(SourceType::Kind::Array);
  if (!cell->choices.empty() || (cell->isAtVariableIndex && cell->parent()->holdsStores))
    return builder_.addSnapshot({});
  Snapshot snapshot{.name = cell->name, .base = isChanged ? kNoSnapshot : of(cell->initial)};
  if (!cell->type.is(SourceType::Kind::Array))
    for (const auto& [name, field] : cell->fields) snapshot.parts[name] = ofCell(field, depth + 1);
  for (Cell* element : std::vector(cell->elements))
    if (const std::optional<Int> position = builder_.constantOf(element->index); position >= 0)
      snapshot.parts[toString(*position)] = ofCell(element, depth + 1);
  if (!isChanged) addPointees(cell->initial, snapshot, depth);
  return builder_.addSnapshot(std::move(snapshot));
}

/// Copies of an object share the arrays behind it, which may have been written through any of them.
void Snapshots::addPointees(const InitialValue* initial, Snapshot& snapshot, unsigned depth) {
  if (initial->pointee)
    snapshot.parts.try_emplace(kPointeePart, ofCell(initial->pointee, depth + 1));
  for (const auto& [key, part] : initial->parts) {
    if (snapshot.parts.contains(key)) continue;
    Snapshot inner{.name = part->name};
    addPointees(part, inner, depth + 1);
    if (inner.parts.empty()) continue;
    inner.base = of(part);
    snapshot.parts[key] = builder_.addSnapshot(std::move(inner));
  }
}

void Snapshots::finish(const Tensors& tensors) {
  for (const Tensors::Shape& shape : tensors.shapes()) of(shape.owner);
  // The list grows as the parts are met.
  for (size_t next = 0; next < initialValues_.size();) {
    const InitialValue* initial = initialValues_[next++];
    Snapshot snapshot{.name = initial->name, .number = initial->number};
    if (initial->pointee) snapshot.parts[kPointeePart] = of(initial->pointee->initial);
    for (const auto& [key, part] : initial->parts)
      if (!key.starts_with('-')) snapshot.parts[key] = of(part);
    builder_.replaceSnapshot(ids_[initial], std::move(snapshot));
  }
  for (const Tensors::Shape& shape : tensors.shapes()) {
    const SnapshotId tensor = ids_[shape.owner];
    for (const auto& [key, size] : shape.sizes)
      builder_.setPart(tensor, key, builder_.addSnapshot({.number = size}));
    relateSizes(builder_, tensor, AxisKeys::AreValues);
  }
}

}  // namespace widthlint
