#include "checks/frontend/clang/models/StridedTensors.h"

#include "checks/frontend/clang/Lowering.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace widthlint {

using Kind = SourceType::Kind;

namespace {

constexpr const char* kDataField = "data()";
constexpr const char* kShapeField = "shape()";
constexpr const char* kStrideField = "stride()";

/// Or a tensor. Anything else in its place is a shape.
bool isLayout(SymbolicValue symbolic) {
  return symbolic.is(SymbolicValue::Kind::Place) && symbolic.cell->fields.contains(kShapeField);
}

Cell* stridesOf(const Cell& layout) {
  const auto found = layout.fields.find(kStrideField);
  return found == layout.fields.end() ? nullptr : found->second;
}

}  // namespace

Cell* StridedTensors::tupleOfArguments(const Call& call) {
  Cell* tuple = memory_.local(isTupleLike(call.result) ? call.result : SourceType{}, "", kNoOrigin);
  for (const Argument& argument : call.arguments) lowering_.offerAsSize(argument, nullptr, call);
  lowering_.fillAggregate(tuple, call.arguments);
  for (const auto [position, argument] : llvm::enumerate(call.arguments))
    if (argument.symbolic.is(SymbolicValue::Kind::Place) && rankOf(*argument.symbolic.cell) > 0)
      lowering_.containers_.tupleItem(tuple, position)->origin = argument.symbolic.cell->origin;
  return tuple;
}

Cell* StridedTensors::layoutOfArguments(const Call& call) {
  Cell* layout = tupleOfArguments(call);
  // Layouts that are joined become the modes of a shape.
  if (call.arguments.empty() || isLayout(call.arguments.front().symbolic)) return layout;
  memory_.bindReference(layout, kShapeField, lowering_.containers_.tupleItem(layout, 0));
  if (call.arguments.size() > 1)
    memory_.bindReference(layout, kStrideField, lowering_.containers_.tupleItem(layout, 1));
  return layout;
}

std::optional<SymbolicValue> StridedTensors::callLayoutMaker(llvm::StringRef name,
                                                             const Call& call) {
  const Arguments arguments = call.arguments;
  if (name == "tuple_of_arguments") return SymbolicValue::place(tupleOfArguments(call));
  if (name == "layout_of_arguments") return SymbolicValue::place(layoutOfArguments(call));
  if (name != "strided_tensor") return std::nullopt;
  const SymbolicValue data =
      arguments.empty() ? SymbolicValue{} : memory_.load(arguments[0].symbolic);
  const bool hasLayout =
      arguments.size() > 1 && llvm::all_of(arguments.drop_front(), [](const auto& each) {
        return each.symbolic.is(SymbolicValue::Kind::Place);
      });
  if (!data.is(SymbolicValue::Kind::Pointer) || !data.cell || data.cell->isSmall || !hasLayout)
    return lowering_.callUnknown(call, nullptr);
  Cell* shape = arguments[1].symbolic.cell;
  Cell* stride = arguments.size() > 2 ? arguments[2].symbolic.cell : nullptr;
  if (!stride && isLayout(arguments[1].symbolic)) {
    stride = stridesOf(*shape);
    shape = shape->fields.at(kShapeField);
  }
  Cell* tensor = lowering_.unknown(call.result, call.expression).cell;
  memory_.store(memory_.field(tensor, kDataField, memory_.typeOf(data), kNoOrigin), data,
                kNoOrigin);
  memory_.bindReference(tensor, kShapeField, shape);
  if (stride) memory_.bindReference(tensor, kStrideField, stride);
  return SymbolicValue::place(tensor);
}

ValueId StridedTensors::numberIn(SymbolicValue symbolic) {
  const SourceType type = memory_.typeOf(symbolic);
  if (!type.is(Kind::Integer) || type.isGuessed) return kNoValue;
  const ValueId number = memory_.integerOf(symbolic);
  return builder_[builder_.program().sourceOf(number)].isUnread ? kNoValue : number;
}

llvm::SmallVector<SymbolicValue> StridedTensors::itemsOf(SymbolicValue tuple) {
  llvm::SmallVector<SymbolicValue> items;
  const size_t rank = tuple.is(SymbolicValue::Kind::Place) ? rankOf(*tuple.cell) : 0;
  for (size_t position = 0; position < rank; ++position)
    items.push_back(SymbolicValue::place(lowering_.containers_.tupleItem(tuple.cell, position)));
  return items;
}

void StridedTensors::addAxes(Cell* shape, Cell* strides, llvm::ArrayRef<SymbolicValue> coordinates,
                             std::vector<Axis>& axes) {
  if (isLayout(SymbolicValue::place(shape)))
    return addAxes(shape->fields.at(kShapeField), stridesOf(*shape), coordinates, axes);
  const llvm::SmallVector<SymbolicValue> modes = itemsOf(SymbolicValue::place(shape));
  if (modes.empty())
    return axes.push_back({numberIn(SymbolicValue::place(shape)),
                           strides ? numberIn(SymbolicValue::place(strides)) : kNoValue,
                           coordinates.size() == 1 ? numberIn(coordinates.front()) : kNoValue,
                           /*isPacked=*/!strides});
  // A lone argument may be the tuple of all coordinates.
  const llvm::SmallVector<SymbolicValue> items =
      coordinates.size() == 1 ? itemsOf(coordinates.front()) : llvm::SmallVector<SymbolicValue>();
  if (items.size() == modes.size()) coordinates = items;
  for (const auto [position, mode] : llvm::enumerate(modes))
    addAxes(mode.cell, strides ? lowering_.containers_.tupleItem(strides, position) : nullptr,
            coordinates.size() == modes.size() ? coordinates.slice(position, 1)
                                               : llvm::ArrayRef<SymbolicValue>(),
            axes);
}

std::optional<SymbolicValue> StridedTensors::indexStrided(Cell* tensor, Arguments coordinates,
                                                          OriginId origin) {
  if (!tensor->fields.contains(kDataField) || !isLayout(SymbolicValue::place(tensor)))
    return std::nullopt;
  std::vector<Axis> axes;
  addAxes(tensor, nullptr, llvm::map_to_vector(coordinates, std::mem_fn(&Argument::symbolic)),
          axes);
  const ValueId one = builder_.constant(1, kInt32);
  ValueId offset = kNoValue;
  ValueId packed = one;  // Without strides, the first axis is the innermost.
  bool hasProduct = false;
  bool isElement = !axes.empty();
  for (const Axis& axis : axes) {
    auto [size, stride, at, isPacked] = axis;
    if (isPacked) {
      stride = packed;
      if (size != kNoValue && &axis != &axes.back())
        packed = builder_.binary(Op::Mul, packed, size, origin);
    }
    isElement &= at != kNoValue;
    if (at == kNoValue && size != kNoValue) at = builder_.binary(Op::Sub, size, one);
    if (at == kNoValue) continue;
    hasProduct |= stride != kNoValue && builder_.constantOf(stride) != 1;
    const ValueId term = stride == kNoValue ? at : builder_.binary(Op::Mul, at, stride, origin);
    offset = offset == kNoValue ? term : builder_.binary(Op::Add, offset, term, origin);
  }
  // With no integer for a stride it is a tile, as a rule in registers.
  if (!hasProduct) return std::nullopt;
  // The declaration of the strides picks the type, so the trace leads there.
  if (const Cell* strides = stridesOf(*tensor); strides && strides->origin != kNoOrigin)
    offset = builder_.copy(offset, "the offset", strides->origin);
  SymbolicValue data = memory_.load(SymbolicValue::place(tensor->fields.at(kDataField)));
  data.holder = nullptr;  // The access is named after the buffer, and not after this field.
  const SymbolicValue element = lowering_.subscript(data, SymbolicValue::integer(offset), origin);
  return isElement ? std::optional(element) : std::nullopt;
}

}  // namespace widthlint
