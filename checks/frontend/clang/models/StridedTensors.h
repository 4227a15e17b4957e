#pragma once

// CuTe's tensors. An offset is the inner product of the coordinates and the strides, each in its
// own type, so `int` strides wrap in the library although each fits. Shapes and strides are tuples,
// and only their run-time integers count: a static one is the size of a tile.

#include "checks/frontend/clang/models/LibraryModel.h"

namespace widthlint {

class StridedTensors : LibraryModel {
 public:
  using LibraryModel::LibraryModel;

  /// The functions of the formula language that make tuples and tensors. Nothing for another name.
  std::optional<SymbolicValue> callLayoutMaker(llvm::StringRef name, const Call& call);
  /// Nothing unless `tensor` is such a tensor. An axis that has no integer among the `coordinates`
  /// is reached to its end.
  std::optional<SymbolicValue> indexStrided(Cell* tensor, Arguments coordinates, OriginId origin);
};

}  // namespace widthlint
