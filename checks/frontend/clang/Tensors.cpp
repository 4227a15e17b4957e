#include "checks/frontend/clang/Tensors.h"

#include "checks/model/TensorSizes.h"

namespace widthlint {
namespace {

std::string nameOf(const InitialValue* tensor, const std::string& size) {
  return tensor->name.empty() ? size : tensor->name + "." + size;
}

}  // namespace

ValueId& Tensors::sizeOf(InitialValue* tensor, const std::string& part) {
  Shape*& shape = byTensor_[tensor];
  if (!shape) shape = &shapes_.emplace_back(tensor);
  return shape->sizes.try_emplace(part, kNoValue).first->second;
}

InitialValue* Tensors::originalOf(InitialValue* tensor) {
  InitialValue* like = layouts_[tensor].like;
  return like ? like : tensor;
}

ValueId Tensors::alongAxis(InitialValue* tensor, InputKind kind, ValueId axis, IntType type,
                           OriginId origin) {
  const bool isStride = kind == InputKind::Stride;
  while (builder_[axis].op == Op::Convert) axis = builder_[axis].operands[0];
  std::optional<Int> position = builder_.constantOf(axis);
  if (const Row row = rows_.lookup(tensor); row.tensor && position >= 0) {
    tensor = row.tensor;
    *position += row.droppedAxes;
  }
  if (!isStride) tensor = originalOf(tensor);
  ValueId& size =
      sizeOf(tensor, position ? axisPart(kind, *position)
                              : variableAxisPart(kind, builder_.program().skipCopies(axis)));
  if (size != kNoValue) return size;
  const std::string name = (isStride ? "stride(" : "size(") +
                           (position ? toString(*position) : builder_[axis].name) + ")";
  size = builder_.input(kind, nameOf(tensor, name), type, origin, isStride ? 0 : 1,
                        std::min(type.max(), kInt64.max()));
  builder_.markAxis(size, layouts_[originalOf(tensor)].number,
                    isStride ? Measure::Stride : Measure::Size, Axis::at(position));
  if (position) {
    Layout& layout = layouts_[tensor];
    (isStride ? layout.strides : layout.dimensions)[*position] = size;
    update(tensor);
  }
  return size;
}

ValueId Tensors::count(InitialValue* tensor, llvm::StringRef accessor, InputKind kind, IntType type,
                       OriginId origin) {
  tensor = originalOf(tensor);
  ValueId& count = sizeOf(tensor, kCountPart);
  if (count != kNoValue) return count;
  count = builder_.input(kind, nameOf(tensor, accessor.str() + "()"), type, origin);
  if (InitialValue* whole = tensor->partlyListedTensor) {
    builder_.edit(count).kind = InputKind::Dimension;
    builder_.markAxis(count, layouts_[originalOf(whole)].number, Measure::Sizes, 0);
  }
  update(tensor);
  return count;
}

ValueId Tensors::lastOffset(InitialValue* tensor) {
  ValueId& last = sizeOf(tensor, kLastOffsetPart);
  if (last == kNoValue)
    last = builder_.input(InputKind::Count, nameOf(tensor, "last_offset"), kInt64, kNoOrigin);
  return last;
}

ValueId Tensors::isDense(InitialValue* tensor) {
  ValueId& holds = layouts_[tensor].isDense;
  if (holds == kNoValue) {
    holds = builder_.input(InputKind::Unknown, nameOf(tensor, "is_dense"), kBool, kNoOrigin);
    defineDensity(tensor);
  }
  // The last offset also takes in the axes that only another file asks for.
  const ValueId elements = count(tensor, "numel", InputKind::Count, kInt64, kNoOrigin);
  return builder_.both(holds,
                       builder_.binaryIn(kInt64, Op::LessEqual, lastOffset(tensor), elements));
}

/// The axes whose strides were not asked for still span as many places as they have elements, so
/// `row * stride(0) + column` stays below the count.
void Tensors::defineDensity(InitialValue* tensor) {
  const Layout& layout = layouts_[tensor];
  if (layout.isDense == kNoValue || layout.strides.empty()) return;
  const ValueId elements = count(tensor, "numel", InputKind::Count, kInt64, kNoOrigin);
  const auto wide = [&](Op op, ValueId a, ValueId b) {
    return builder_.binaryIn(kInt64, op, a, b);
  };
  const ValueId one = builder_.constant(1, kInt64);
  ValueId strided = builder_.constant(0, kInt64);
  ValueId others = one;
  for (const auto [axis, size] : layouts_[originalOf(tensor)].dimensions) {
    if (const auto stride = layout.strides.find(axis); stride != layout.strides.end())
      strided = wide(Op::Add, strided, wide(Op::Mul, wide(Op::Sub, size, one), stride->second));
    else
      others = wide(Op::Mul, others, size);
  }
  builder_.define(layout.isDense, wide(Op::LessEqual, wide(Op::Add, strided, others), elements));
}

/// After a tensor gained a size. Other files see a copy's sizes as parts of the copy.
void Tensors::update(InitialValue* tensor) {
  defineDensity(tensor);
  for (InitialValue* copy : layouts_[tensor].copies) {
    for (const auto [axis, size] : layouts_[tensor].dimensions)
      sizeOf(copy, axisPart(InputKind::Dimension, axis)) = size;
    // Only the original's count may be defined by its axes, so the copy gets a name for it.
    if (const Shape* shape = byTensor_.lookup(tensor); shape && shape->sizes.contains(kCountPart))
      if (ValueId& count = sizeOf(copy, kCountPart); count == kNoValue)
        count = builder_.copy(shape->sizes.at(kCountPart), nameOf(copy, "numel()"), kNoOrigin);
    defineDensity(copy);
  }
}

void Tensors::markListedAxes(const InitialValue& object, const Library& library) {
  const auto isStorage = [](const auto& part) {
    return part.first == kPointeePart || part.first.starts_with('_');
  };
  uint32_t number = 0;
  for (const auto& [field, part] : object.parts) {
    const AxisList* list = library.axisListNamed(field);
    if (!list) continue;
    // The items may lie behind a pointer, or in a container's storage.
    const InitialValue* items = part;
    if (const auto storage = llvm::find_if(items->parts, isStorage); storage != items->parts.end())
      items = storage->second;
    if (items->pointee) items = items->pointee->initial;
    for (const auto& [key, item] : items->parts) {
      const std::optional<Int> index = parseInt(key);
      if (index && item->number != kNoValue && builder_[item->number].op == Op::Input)
        builder_.markAxis(item->number, number, list->measure,
                          Axis::at(list->startsInside ? -1 - *index : *index));
    }
  }
}

void Tensors::shareDimensions(InitialValue* copy, InitialValue* tensor) {
  tensor = originalOf(tensor);
  layouts_[copy].like = tensor;
  layouts_[tensor].copies.push_back(copy);
  update(tensor);
}

void Tensors::dropFirstAxis(InitialValue* row, InitialValue* tensor) {
  const Row outer = rows_.lookup_or(tensor, Row{tensor});
  rows_[row] = {outer.tensor, outer.droppedAxes + 1};
}

}  // namespace widthlint
