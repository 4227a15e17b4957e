#include "checks/frontend/clang/models/StridedTensors.h"

#include "checks/frontend/clang/Lowering.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace widthlint {

using Kind = SourceType::Kind;

namespace {

constexpr const char* kDataField = "data()";
constexpr const char* kShapeField = "shape()";
constexpr const char* kStrideField = "stride()";

}  // namespace

std::optional<SymbolicValue> StridedTensors::callLayoutMaker(llvm::StringRef name,
                                                             const Call& call) {
  const Arguments arguments = call.arguments;
  if (name == "tuple_of_arguments") {
    Cell* tuple =
        memory_.local(isTupleLike(call.result) ? call.result : SourceType{}, "", kNoOrigin);
    for (const Argument& argument : arguments) lowering_.offerAsSize(argument, nullptr, call);
    lowering_.fillAggregate(tuple, arguments);
    for (const auto [position, argument] : llvm::enumerate(arguments))
      if (argument.symbolic.is(SymbolicValue::Kind::Place) && rankOf(*argument.symbolic.cell) > 0)
        lowering_.containers_.tupleItem(tuple, position)->origin = argument.symbolic.cell->origin;
    return SymbolicValue::place(tuple);
  }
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
  // A layout is the pair of its shape and its strides.
  const llvm::SmallVector<SymbolicValue> items = itemsOf(arguments[1].symbolic);
  if (!stride && !items.empty() && rankOf(*items.front().cell) > 0 &&
      (items.size() == 1 || (items.size() == 2 && numberIn(items[1]) == kNoValue))) {
    shape = items.front().cell;
    if (items.size() > 1) stride = items[1].cell;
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
  const llvm::SmallVector<SymbolicValue> sizes = itemsOf(SymbolicValue::place(shape));
  for (const auto [position, size] : llvm::enumerate(sizes)) {
    Cell* stride = strides ? lowering_.containers_.tupleItem(strides, position) : nullptr;
    const bool isGiven = coordinates.size() == sizes.size();
    if (rankOf(*size.cell) > 0)
      addAxes(size.cell, stride, itemsOf(isGiven ? coordinates[position] : SymbolicValue{}), axes);
    else
      axes.push_back({numberIn(size), stride ? numberIn(SymbolicValue::place(stride)) : kNoValue,
                      isGiven ? numberIn(coordinates[position]) : kNoValue});
  }
}

std::optional<SymbolicValue> StridedTensors::indexStrided(Cell* tensor, Arguments coordinates,
                                                          OriginId origin) {
  if (!tensor->fields.contains(kShapeField)) return std::nullopt;
  Cell* shape = tensor->fields.at(kShapeField);
  const auto strides = tensor->fields.find(kStrideField);
  std::vector<Axis> axes;
  // A lone argument may be the tuple of all coordinates.
  addAxes(
      shape, strides == tensor->fields.end() ? nullptr : strides->second,
      coordinates.size() == 1 && rankOf(*shape) > 1
          ? itemsOf(coordinates.front().symbolic)
          : llvm::map_to_vector(coordinates, [](const Argument& each) { return each.symbolic; }),
      axes);
  const ValueId one = builder_.constant(1, kInt32);
  ValueId offset = kNoValue;
  ValueId packed = one;  // Without strides, the first axis is the innermost.
  bool hasProduct = false;
  bool isElement = !axes.empty();
  for (const Axis& axis : axes) {
    auto [size, stride, at] = axis;
    if (strides == tensor->fields.end()) {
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
  if (strides != tensor->fields.end() && strides->second->origin != kNoOrigin)
    offset = builder_.copy(offset, "the offset", strides->second->origin);
  SymbolicValue data = memory_.load(SymbolicValue::place(tensor->fields.at(kDataField)));
  data.holder = nullptr;  // The access is named after the buffer, and not after this field.
  const SymbolicValue element = lowering_.subscript(data, SymbolicValue::integer(offset), origin);
  return isElement ? std::optional(element) : std::nullopt;
}

}  // namespace widthlint
