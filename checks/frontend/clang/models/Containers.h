#pragma once

// The standard containers, by what they mean and not by their code. A vector or an optional that
// visible code fills has its items and their number as fields, so that copies are independent. A
// tuple has a field for each position, and so has a variant, beside the one that says which is set.

#include "checks/frontend/clang/models/LibraryModel.h"

namespace widthlint {

class Containers : LibraryModel {
 public:
  using LibraryModel::LibraryModel;

  /// The types of a library class's type arguments; none for a class of the project.
  std::vector<SourceType> argumentTypesOf(const SourceType& type);
  /// Says whether the cell is a container that these arguments fill in a known way.
  bool fillContainer(Cell* cell, Arguments arguments, const clang::Expr* source);
  /// None if it is not known.
  ValueId lengthOf(Cell* container);
  Cell* tupleItem(Cell* tuple, size_t position);
  std::optional<SymbolicValue> callContainerMethod(const Call& call);
  std::optional<SymbolicValue> callContainerFunction(const Call& call, const Callable& callable);

 private:
  bool fillVector(Cell* cell, const SourceType& item, Arguments arguments,
                  const clang::Expr* source);
  bool fillVariant(Cell* cell, Arguments arguments);
  Cell* itemsOf(Cell* container, const SourceType& item, InitialValue::Content content);
  void setLength(Cell* container, ValueId length);
  std::optional<SymbolicValue> callSequenceMethod(const Call& call, ValueId length);
  std::optional<SymbolicValue> visitVariant(const Call& call);
};

}  // namespace widthlint
