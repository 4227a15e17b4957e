#pragma once

// `mdspan`, of libcu++, the standard library or a project's own copy. It works out an offset in the
// index type of its extents ([mdspan.layout]). The real code is too indirect to follow, so a view,
// its mapping and its extents are each an object that holds one field for each size and stride.

#include "checks/frontend/clang/models/LibraryModel.h"

namespace widthlint {

struct ViewType;

class Mdspan : LibraryModel {
 public:
  using LibraryModel::LibraryModel;

  /// The function of the formula language that stands for the members of `mdspan` and its parts.
  /// Nothing for another name.
  std::optional<SymbolicValue> callView(llvm::StringRef name, const Call& call);

 private:
  void fillView(Cell* view, const ViewType& type, Arguments arguments);
  SymbolicValue extentOf(Cell* view, const ViewType& type, size_t axis);
  SymbolicValue strideOf(Cell* view, const ViewType& type, size_t axis, OriginId origin);
  SymbolicValue dataOf(Cell* view);
};

}  // namespace widthlint
