#include "checks/frontend/clang/Snapshots.h"

#include "checks/model/TensorSizes.h"

namespace widthlint {
namespace {

/// These keep a linked structure or a large table out of the fragment. The rest is unknown.
constexpr unsigned kMostDepth = 10;
constexpr size_t kMostCells = 1024;

}  // namespace

SnapshotId Snapshots::of(Datum datum) {
  cellsLeft_ = kMostCells;
  return builder_.reachable() ? ofDatum(datum, 0) : kNoSnapshot;
}

SnapshotId Snapshots::of(const Past* past) {
  if (const auto known = ids_.find(past); known != ids_.end()) return known->second;
  pasts_.push_back(past);
  return ids_[past] = builder_.addSnapshot({});
}

SnapshotId Snapshots::ofDatum(Datum datum, unsigned depth) {
  if (datum.is(Datum::Kind::Integer)) return builder_.addSnapshot({.number = datum.value});
  if (datum.is(Datum::Kind::Place)) return ofCell(datum.cell, depth);
  if (!datum.is(Datum::Kind::Pointer) || !datum.cell || builder_.constantOf(datum.value) != 0)
    return kNoSnapshot;
  return builder_.addSnapshot({.parts = {{kPointeePart, ofCell(datum.cell, depth + 1)}}});
}

SnapshotId Snapshots::ofCell(Cell* cell, unsigned depth) {
  if (depth > kMostDepth || cellsLeft_ == 0) return builder_.addSnapshot({});
  --cellsLeft_;
  if (cell->sort.is(Sort::Kind::Integer) || cell->sort.is(Sort::Kind::Pointer)) {
    const SnapshotId held = ofDatum(memory_.load(Datum::place(cell)), depth);
    return held == kNoSnapshot ? builder_.addSnapshot({}) : held;
  }
  // A write at an unknown position may have changed any element.
  const bool isChanged = cell->holdsVariableStores && cell->sort.is(Sort::Kind::Array);
  if (!cell->choices.empty() || (cell->isAtVariableIndex && cell->parent()->holdsStores))
    return builder_.addSnapshot({});
  Snapshot snapshot{.name = cell->name, .base = isChanged ? kNoSnapshot : of(cell->past)};
  if (!cell->sort.is(Sort::Kind::Array))
    for (const auto& [name, field] : cell->fields) snapshot.parts[name] = ofCell(field, depth + 1);
  for (Cell* element : std::vector(cell->elements))
    if (const std::optional<Int> position = builder_.constantOf(element->index); position >= 0)
      snapshot.parts[toString(*position)] = ofCell(element, depth + 1);
  if (!isChanged) addPointees(cell->past, snapshot, depth);
  return builder_.addSnapshot(std::move(snapshot));
}

/// Copies of an object share the arrays behind it, which may have been written through any of them.
void Snapshots::addPointees(const Past* past, Snapshot& snapshot, unsigned depth) {
  if (past->pointee) snapshot.parts.try_emplace(kPointeePart, ofCell(past->pointee, depth + 1));
  for (const auto& [key, part] : past->parts) {
    if (snapshot.parts.contains(key) || key.starts_with('#')) continue;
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
  for (size_t next = 0; next < pasts_.size();) {
    const Past* past = pasts_[next++];
    Snapshot snapshot{.name = past->name, .number = past->number};
    if (past->pointee) snapshot.parts[kPointeePart] = of(past->pointee->past);
    for (const auto& [key, part] : past->parts)
      if (!key.starts_with('#') && !key.starts_with('-')) snapshot.parts[key] = of(part);
    builder_.replaceSnapshot(ids_[past], std::move(snapshot));
  }
  for (const Tensors::Shape& shape : tensors.shapes()) {
    const SnapshotId tensor = ids_[shape.owner];
    for (const auto& [key, size] : shape.sizes)
      builder_.setPart(tensor, key, builder_.addSnapshot({.number = size}));
    relateSizes(builder_, tensor, AxisKeys::AreValues);
  }
}

}  // namespace widthlint
