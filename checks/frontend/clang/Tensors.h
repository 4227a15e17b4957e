#pragma once

#include "checks/frontend/clang/Cell.h"
#include "checks/frontend/library/Library.h"

namespace widthlint {

/// The sizes of objects whose accessors are known only from the library data. Tensors are taken
/// not to be empty. checks/model/TensorSizes.h relates the sizes to each other.
class Tensors {
 public:
  struct Shape {
    const InitialValue* owner = nullptr;
    std::map<std::string, ValueId> sizes;  ///< By the name of the part.
  };

  explicit Tensors(Builder& builder) : builder_(builder) {}

  /// `kind` is Dimension or Stride.
  ValueId alongAxis(InitialValue* tensor, InputKind kind, ValueId axis, IntType type,
                    OriginId origin);
  /// `accessor` names the input, as in "numel".
  ValueId count(InitialValue* tensor, llvm::StringRef accessor, InputKind kind, IntType type,
                OriginId origin);
  /// The offset of the last element.
  ValueId lastOffset(InitialValue* tensor);

  /// Whether the elements lie in one block, with no gaps and no overlaps.
  ValueId isDense(InitialValue* tensor);

  /// `copy` has the dimensions of `tensor`, and strides of its own.
  void shareDimensions(InitialValue* copy, InitialValue* tensor);
  /// `row` is what a subscript leaves of `tensor`: all axes but the first.
  void dropFirstAxis(InitialValue* row, InitialValue* tensor);

  /// For a plain struct with fields such as `shape[4]`, once all that is read of it is known.
  void markListedAxes(const InitialValue& object, const Library& library);

  const std::deque<Shape>& shapes() const { return shapes_; }

 private:
  /// What is known of one tensor's axes at constant positions.
  struct Layout {
    InitialValue* like = nullptr;  ///< The first tensor that had these dimensions.
    std::vector<InitialValue*> copies;
    std::map<Int, ValueId> dimensions, strides;
    ValueId isDense = kNoValue;
    uint32_t number = 0;  ///< See `Axis::tensor`.
  };
  struct Row {
    InitialValue* tensor = nullptr;
    Int droppedAxes = 0;
  };

  /// None until the caller sets it.
  ValueId& sizeOf(InitialValue* tensor, const std::string& part);
  InitialValue* originalOf(InitialValue* tensor);
  void update(InitialValue* tensor);
  void defineDensity(InitialValue* tensor);

  Builder& builder_;
  std::deque<Shape> shapes_;
  llvm::DenseMap<InitialValue*, Shape*> byTensor_;
  std::map<InitialValue*, Layout> layouts_;
  llvm::DenseMap<InitialValue*, Row> rows_;
};

}  // namespace widthlint
