#include "checks/frontend/clang/models/Iterators.h"

#include "checks/frontend/clang/Lowering.h"
#include "checks/model/Traversal.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

const FunctionDecl* Iterators::unaryFunctionIn(SymbolicValue symbolic) {
  for (const std::vector<Callable> held = lowering_.functionsIn(symbolic);
       const Member& overload : held.front().overloads)
    if (const FunctionDecl* function = overload.declaration->getAsFunction();
        function && function->getNumParams() == 1)
      return function;
  return nullptr;
}

std::optional<SymbolicValue> Iterators::callIterating(llvm::StringRef name, Arguments operands,
                                                      const Call& call) {
  if (name == "hands_out_positions")
    return walkRange(call, true) ? SymbolicValue{} : lowering_.callUnknown(call, nullptr);
  if (name == "walks_range") return lowering_.callUnknown(call, nullptr);
  if (name == "walks_segments" && operands.size() == 4) {
    const OriginId origin = lowering_.originOf(call.expression);
    forEachPosition(memory_.integerOf(operands[1].symbolic), call, [&](SymbolicValue segment) {
      for (const Argument& offsets : operands.drop_front(2))
        lowering_.advance(memory_.pointerOf(operands[0].symbolic),
                          memory_.integerOf(lowering_.subscript(offsets.symbolic, segment, origin)),
                          false, origin);
    });
    return lowering_.rememberedResult(call);
  }
  ComputedItems items{.source = call.expression};
  SourceType item;
  if (name == "counting_from" && operands.size() == 1) {
    const SymbolicValue first = call.arguments.empty()
                                    ? SymbolicValue::integer(builder_.constant(0, kInt32))
                                    : operands[0].symbolic;
    item = call.object ? types_.argumentOf(call.object->type, 0) : memory_.typeOf(first);
    if (!item.is(Kind::Integer)) return lowering_.callUnknown(call, nullptr);
    items.first = {lowering_.convert(first, item, operands[0].origin),
                   lowering_.originOf(call.expression)};
  } else if (name == "mapped_by" && operands.size() == 2) {
    const FunctionDecl* function = unaryFunctionIn(operands[1].symbolic);
    items.first = {memory_.load(operands[0].symbolic), operands[0].origin};
    if (!function || !items.first.symbolic.is(SymbolicValue::Kind::Pointer) ||
        !items.first.symbolic.cell)
      return lowering_.callUnknown(call, nullptr);
    item = lowering_.typeOf(function->getReturnType());
    items.function = operands[1].symbolic.cell;
  } else {
    return std::nullopt;
  }
  SourceType type = types_.pointerTo(item);
  type.kind = Kind::Array;
  Cell* array = memory_.given(type, "", kNoOrigin, InputKind::Unknown);
  computedItems_[array] = items;
  return memory_.load(SymbolicValue::place(array));
}

bool Iterators::isComputing(SymbolicValue iterator) {
  return !computedItems_.empty() && memory_.typeOf(iterator).is(Kind::Pointer) &&
         computedItems_.contains(memory_.load(iterator).cell);
}

Cell* Iterators::elementAt(SymbolicValue pointer, OriginId origin) {
  const auto found = computedItems_.find(pointer.cell);
  if (found == computedItems_.end()) return memory_.element(pointer.cell, pointer.value);
  const ComputedItems items = found->second;
  if (items.function) {
    Call call{
        items.source,
        "",
        nullptr,
        {{lowering_.subscript(items.first.symbolic, SymbolicValue::integer(pointer.value), origin),
          origin}}};
    Cell* result = memory_.local({Kind::Deduced}, "", kNoOrigin);
    memory_.store(
        result,
        lowering_.callEach(call, lowering_.functionsIn(SymbolicValue::place(items.function))),
        kNoOrigin);
    return result;
  }
  // The iterator's type is picked where it is made, so that is the step to change.
  Cell* item = memory_.local(*pointer.cell->type.element, "", kNoOrigin);
  memory_.store(item,
                SymbolicValue::integer(
                    builder_.binaryIn(kInt64, Op::Add, items.first.symbolic.value, pointer.value)),
                items.first.origin);
  return item;
}

/// A range is a pair of iterators, or one with a count further on. `last` gets the place of its
/// end.
ValueId Iterators::lengthOfRange(const Call& call, size_t first, size_t& last) {
  const SymbolicValue start = memory_.load(call.arguments[first].symbolic);
  const auto countAt = [&](SymbolicValue iterator) {
    const auto items = computedItems_.find(iterator.cell);
    return items == computedItems_.end() || items->second.function
               ? kNoValue
               : builder_.binaryIn(kInt64, Op::Add, items->second.first.symbolic.value,
                                   iterator.value);
  };
  for (last = first + 1; last < call.arguments.size(); ++last) {
    const SymbolicValue end = memory_.load(call.arguments[last].symbolic);
    if (end.is(SymbolicValue::Kind::Pointer) && end.cell == start.cell)
      return builder_.binaryIn(kInt64, Op::Sub, end.value, start.value);
    if (const ValueId to = countAt(end), from = countAt(start);
        to != kNoValue && from != kNoValue && last == first + 1)
      return builder_.binaryIn(kInt64, Op::Sub, to, from);
    // Any other constant is an initial value.
    if (end.is(SymbolicValue::Kind::Integer) &&
        (call.lastName().ends_with("_n") || !builder_.constantOf(end.value)))
      return end.value;
  }
  return kNoValue;
}

void Iterators::forEachPosition(ValueId length, const Call& call,
                                llvm::function_ref<void(SymbolicValue)> visit) {
  const OriginId origin = lowering_.originOf(call.expression);
  const GuardId before = builder_.guard();
  // In a file for a GPU, the algorithm is a launch whose shape is the library's business.
  const bool launches = unit_.context.getLangOpts().CUDA && !builder_.inKernel();
  const ValueId one = builder_.constant(1, kUInt32);
  if (launches)
    builder_.enterKernel(
        {.origin = origin, .visible = true, .grid = {one, one, one}, .block = {one, one, one}});
  Cell* position = memory_.local(SourceType::of(kInt64), "position", kNoOrigin);
  memory_.store(position, SymbolicValue::integer(builder_.constant(0, kInt64)), kNoOrigin);
  variables_.enterLoop(origin);
  const ValueId at = memory_.integerOf(SymbolicValue::place(position));
  variables_.assumeLoopTest(builder_.binary(Op::Less, at, length, origin), origin);
  if (builder_.reachable()) visit(SymbolicValue::integer(at));
  memory_.store(position, SymbolicValue::integer(builder_.binary(Op::Add, at, one)), kNoOrigin);
  variables_.leaveLoop();
  if (launches) builder_.leaveKernel();
  builder_.setGuard(before);
}

const Argument* Iterators::walkRange(const Call& call, bool handsPositions) {
  if ((computedItems_.empty() && !handsPositions) || !call.expression) return nullptr;
  const Arguments arguments = call.arguments;
  const auto isWalked = [&](const Argument& each) {
    if (!memory_.typeOf(each.symbolic).is(Kind::Pointer)) return false;
    const Cell* array = memory_.load(each.symbolic).cell;
    return array && (handsPositions || computedItems_.contains(array));
  };
  const Argument* first = llvm::find_if(arguments, isWalked);
  if (first == arguments.end()) return nullptr;
  size_t last = 0;
  const ValueId length = lengthOfRange(call, first - arguments.begin(), last);
  if (length == kNoValue || dependsOn(builder_.program().values, length,
                                      [&](ValueId id) { return builder_[id].isUnread; }))
    return nullptr;
  // Only an output may stand between a range and its function. After a second input, as in
  // `copy_if` with a stencil, the function gets that one's items.
  const Arguments next = arguments.drop_front(last + 1).take_front(2);
  const Argument* consumer =
      llvm::find_if(next, [&](const Argument& each) { return unaryFunctionIn(each.symbolic); });
  if (consumer == next.end()) consumer = nullptr;
  const OriginId origin = lowering_.originOf(call.expression);
  forEachPosition(length, call, [&](SymbolicValue position) {
    for (const Argument& iterator : llvm::make_filter_range(arguments, isWalked)) {
      if (&iterator == &arguments[last]) continue;
      const SymbolicValue item =
          handsPositions ? position : lowering_.subscript(iterator.symbolic, position, origin);
      Call inner{call.expression, "", nullptr, {{item, origin}}};
      if (consumer && &iterator == first)
        lowering_.callEach(inner, lowering_.functionsIn(consumer->symbolic));
      else if (!handsPositions && !computedItems_.at(memory_.load(iterator.symbolic).cell).function)
        lowering_.escape(memory_.integerOf(item), kOffsets, origin);
    }
  });
  return consumer;
}

}  // namespace widthlint
