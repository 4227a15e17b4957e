#include "checks/frontend/clang/Tensors.h"

#include "checks/model/TensorSizes.h"

namespace widthlint {
namespace {

std::string nameOf(const Past* tensor, const std::string& size) {
  return tensor->name.empty() ? size : tensor->name + "." + size;
}

}  // namespace

ValueId& Tensors::sizeOf(Past* tensor, const std::string& part) {
  Shape*& shape = byTensor_[tensor];
  if (!shape) shape = &shapes_.emplace_back(tensor);
  return shape->sizes.try_emplace(part, kNoValue).first->second;
}

ValueId Tensors::alongAxis(Past* tensor, InputKind kind, ValueId axis, IntType type,
                           OriginId origin) {
  const bool isStride = kind == InputKind::Stride;
  while (builder_[axis].op == Op::Convert) axis = builder_[axis].operands[0];
  const std::optional<Int> position = builder_.constantOf(axis);
  ValueId& size =
      sizeOf(tensor, position ? axisPart(kind, *position)
                              : variableAxisPart(kind, builder_.program().skipCopies(axis)));
  if (size != kNoValue) return size;
  const std::string name = (isStride ? "stride(" : "size(") +
                           (position ? toString(*position) : builder_[axis].name) + ")";
  return size = builder_.input(kind, nameOf(tensor, name), type, origin, isStride ? 0 : 1,
                               std::min(type.max(), kInt64.max()));
}

ValueId Tensors::count(Past* tensor, llvm::StringRef accessor, InputKind kind, IntType type,
                       OriginId origin) {
  ValueId& count = sizeOf(tensor, kCountPart);
  if (count == kNoValue)
    count = builder_.input(kind, nameOf(tensor, accessor.str() + "()"), type, origin);
  return count;
}

ValueId Tensors::lastOffset(Past* tensor) {
  ValueId& last = sizeOf(tensor, kLastOffsetPart);
  if (last == kNoValue)
    last = builder_.input(InputKind::Count, nameOf(tensor, "last_offset"), kInt64, kNoOrigin);
  return last;
}

}  // namespace widthlint
