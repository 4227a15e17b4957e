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

 private:
  /// A value is `kNoValue` unless it is a run-time integer.
  struct Axis {
    ValueId size;
    ValueId stride;
    ValueId coordinate;
    bool isPacked;  ///< It was given no stride.
  };

  Cell* tupleOfArguments(const Call& call);
  Cell* layoutOfArguments(const Call& call);
  ValueId numberIn(SymbolicValue symbolic);
  llvm::SmallVector<SymbolicValue> itemsOf(SymbolicValue tuple);
  /// Flattens a shape, whose modes may be shapes or layouts.
  void addAxes(Cell* shape, Cell* strides, llvm::ArrayRef<SymbolicValue> coordinates,
               std::vector<Axis>& axes);
};

}  // namespace widthlint
