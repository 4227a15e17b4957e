#include "checks/frontend/clang/Tensors.h"

namespace widthlint {

Tensors::Shape& Tensors::shapeOf(Past* tensor) {
  Shape*& shape = byTensor_[tensor];
  if (!shape) shape = &shapes_.emplace_back(tensor->name.empty() ? "" : tensor->name + ".", tensor);
  return *shape;
}

ValueId Tensors::alongAxis(Past* tensor, InputKind kind, ValueId axis, IntType type,
                           OriginId origin) {
  Shape& shape = shapeOf(tensor);
  const bool isStride = kind == InputKind::Stride;
  while (builder_[axis].op == Op::Convert) axis = builder_[axis].operands[0];
  const std::optional<Int> position = builder_.constantOf(axis);
  const Axis key{!position, position.value_or(builder_.program().skipCopies(axis))};
  const auto [entry, isNew] = (isStride ? shape.strides : shape.dimensions).try_emplace(key);
  if (!isNew) return entry->second;
  const std::string name = shape.name + (isStride ? "stride(" : "size(") +
                           (position ? toString(*position) : builder_[axis].name) + ")";
  return entry->second = builder_.input(kind, name, type, origin, isStride ? 0 : 1,
                                        std::min(type.max(), kInt64.max()));
}

ValueId Tensors::count(Past* tensor, llvm::StringRef accessor, InputKind kind, IntType type,
                       OriginId origin) {
  Shape& shape = shapeOf(tensor);
  if (shape.count == kNoValue)
    shape.count = builder_.input(kind, shape.name + accessor.str() + "()", type, origin);
  return shape.count;
}

ValueId Tensors::lastOffset(Past* tensor) {
  Shape& shape = shapeOf(tensor);
  if (shape.lastOffset == kNoValue)
    shape.lastOffset =
        builder_.input(InputKind::Count, shape.name + "last_offset", kInt64, kNoOrigin);
  return shape.lastOffset;
}

void Tensors::defineCount(const Shape& shape) {
  if (!builder_.typeOf(shape.count).isWide()) return;
  ValueId product = kNoValue;
  for (const auto& [axis, dimension] : shape.dimensions) {
    // An axis that is picked at run time may be one of the others.
    if (axis.first && product != kNoValue) break;
    product =
        product == kNoValue ? dimension : builder_.binaryIn(kInt64, Op::Mul, product, dimension);
  }
  if (product == kNoValue) return;
  const ValueId rest = builder_.input(InputKind::Count, shape.name + "other_sizes", kInt64,
                                      kNoOrigin, 1, kInt64.max());
  builder_.define(shape.count, builder_.binaryIn(kInt64, Op::Mul, product, rest));
}

void Tensors::defineLastOffset(const Shape& shape) {
  if (shape.strides.empty()) return;
  const auto wide = [&](Op op, ValueId a, ValueId b) {
    return builder_.binaryIn(kInt64, op, a, b);
  };
  ValueId last = builder_.constant(0, kInt64);
  for (const auto& [axis, stride] : shape.strides)
    if (const auto size = shape.dimensions.find(axis); size != shape.dimensions.end())
      last = wide(Op::Add, last,
                  wide(Op::Mul, wide(Op::Sub, size->second, builder_.constant(1, kInt64)), stride));
  // The stride of an axis of size 1 is never used, so it may as well be taken to fit.
  for (const auto& [axis, stride] : shape.strides) last = wide(Op::Max, last, stride);
  builder_.define(shape.lastOffset, last);
}

void Tensors::finish() {
  for (const Shape& shape : shapes_) {
    if (shape.count != kNoValue) defineCount(shape);
    if (shape.lastOffset != kNoValue) defineLastOffset(shape);
  }
}

}  // namespace widthlint
