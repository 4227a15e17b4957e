#pragma once

#include "checks/frontend/clang/Cell.h"

namespace widthlint {

/// The sizes of objects whose accessors are known only from the library data. An element count is
/// the product of the dimensions that the program asks for and of one more input for the rest, so
/// a guard on the count bounds them. Tensors are taken not to be empty.
class Tensors {
 public:
  /// A constant, or the id of the value that picks it.
  using Axis = std::pair<bool, Int>;
  struct Shape {
    std::string name;
    const Past* owner = nullptr;
    std::map<Axis, ValueId> dimensions;
    std::map<Axis, ValueId> strides;
    ValueId count = kNoValue;
    ValueId lastOffset = kNoValue;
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

  /// Relates each tensor's count and last offset to its dimensions and strides.
  void finish();

 private:
  Shape& shapeOf(Past* tensor);
  void defineCount(const Shape& shape);
  void defineLastOffset(const Shape& shape);

  Builder& builder_;
  std::deque<Shape> shapes_;
  llvm::DenseMap<Past*, Shape*> byTensor_;
};

}  // namespace widthlint
