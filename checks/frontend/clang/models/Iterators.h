#pragma once

// The iterators of Thrust, CUB and libcu++ that compute their items. Each is a pointer into an
// array of its own, so it moves and compares as any iterator does, with or without the library's
// headers. An algorithm's body is out of sight, but it is known to take each item of the range it
// is given.

#include "checks/frontend/clang/models/LibraryModel.h"

namespace widthlint {

class Iterators : LibraryModel {
 public:
  using LibraryModel::LibraryModel;

  /// The functions of the formula language that make and walk iterators. Nothing for another name.
  std::optional<SymbolicValue> callIterating(llvm::StringRef name, Arguments operands,
                                             const Call& call);
  /// For any pointer, whether its items are computed or stored.
  Cell* elementAt(SymbolicValue pointer, OriginId origin);
  bool isComputing(SymbolicValue iterator);
  /// Takes the items of the computed ranges that an unknown function is given, as it would. Gives
  /// the argument that they were handed to, if any.
  const Argument* walkRange(const Call& call, bool handsPositions = false);
  /// Null unless the value is a function of one parameter.
  const clang::FunctionDecl* unaryFunctionIn(SymbolicValue symbolic);

 private:
  /// The items of an array that exists only as an iterator: `first` plus the position, or else
  /// `function` of the item that far from `first`.
  struct ComputedItems {
    Argument first;
    Cell* function = nullptr;
    const clang::Expr* source = nullptr;
  };

  ValueId lengthOfRange(const Call& call, size_t first, size_t& last);
  void forEachPosition(ValueId length, const Call& call,
                       llvm::function_ref<void(SymbolicValue)> visit);

  llvm::DenseMap<const Cell*, ComputedItems> computedItems_;
};

}  // namespace widthlint
