#pragma once

#include "checks/frontend/clang/Memory.h"
#include "checks/frontend/clang/Tensors.h"

namespace widthlint {

/// Copies what memory holds into the Snapshots of the model, which outlive the AST and cross files.
/// What a snapshot leaves out is unknown to the other side, so its limits are safe.
class Snapshots {
 public:
  Snapshots(Builder& builder, Memory& memory) : builder_(builder), memory_(memory) {}

  /// The state here and now. None for a value that holds no integer.
  SnapshotId of(SymbolicValue symbolic);
  /// The inputs that any code reads from `initial`, before or after this call.
  SnapshotId of(const InitialValue* initial);

  /// Fills in the initial values, and relates the sizes of each tensor. Call it once, at the end.
  void finish(const Tensors& tensors);

 private:
  SnapshotId ofSymbolic(SymbolicValue symbolic, unsigned depth);
  SnapshotId ofCell(Cell* cell, unsigned depth);
  void addPointees(const InitialValue* initial, Snapshot& snapshot, unsigned depth);

  Builder& builder_;
  Memory& memory_;
  llvm::DenseMap<const InitialValue*, SnapshotId> ids_;
  std::vector<const InitialValue*> initialValues_;
  size_t cellsLeft_ = 0;
};

}  // namespace widthlint
