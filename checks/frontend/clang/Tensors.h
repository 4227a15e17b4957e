#pragma once

#include "checks/frontend/clang/Cell.h"

namespace widthlint {

/// The sizes of objects whose accessors are known only from the library data. Tensors are taken
/// not to be empty. checks/model/TensorSizes.h relates the sizes to each other.
class Tensors {
 public:
  struct Shape {
    const Past* owner = nullptr;
    std::map<std::string, ValueId> sizes;  ///< By the name of the part.
  };

  explicit Tensors(Builder& builder) : builder_(builder) {}

  /// `kind` is Dimension or Stride.
  ValueId alongAxis(Past* tensor, InputKind kind, ValueId axis, IntType type, OriginId origin);
  /// `accessor` names the input, as in "numel".
  ValueId count(Past* tensor, llvm::StringRef accessor, InputKind kind, IntType type,
                OriginId origin);
  /// The offset of the last element.
  ValueId lastOffset(Past* tensor);

  const std::deque<Shape>& shapes() const { return shapes_; }

 private:
  /// None until the caller sets it.
  ValueId& sizeOf(Past* tensor, const std::string& part);

  Builder& builder_;
  std::deque<Shape> shapes_;
  llvm::DenseMap<Past*, Shape*> byTensor_;
};

}  // namespace widthlint
