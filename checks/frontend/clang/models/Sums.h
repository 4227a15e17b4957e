#pragma once

// Sums and scans, by the type of their accumulator: those of Thrust, CUB, PyTorch and the standard
// library, and a running total in a container. A library's body is never followed, so it reads the
// same with and without its headers.

#include "checks/frontend/clang/models/LibraryModel.h"

namespace widthlint {

class Sums : LibraryModel {
 public:
  using LibraryModel::LibraryModel;

  /// The functions of the formula language that sum. Nothing for another name.
  std::optional<SymbolicValue> callSum(llvm::StringRef name, Arguments operands, const Call& call);
  /// For `starts[i + 1] = starts[i] + length`, with `written` as the left side if there is one.
  void noteRunningTotal(const Cell& container, const Cell* written, SymbolicValue value);

 private:
  SymbolicValue totalIn(IntType type, OriginId origin, const Call& call);
  SymbolicValue sumRange(const Call& call, bool writesTotals);
  void addTotalsSink(IntType accumulator, llvm::ArrayRef<SourceType> items, OriginId origin,
                     const Call& call);
};

}  // namespace widthlint
