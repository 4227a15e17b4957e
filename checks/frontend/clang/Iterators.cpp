// The iterators of Thrust, CUB and libcu++ that compute their items. Each is a pointer into an
// array of its own, so it moves and compares as any iterator does, with or without the library's
// headers. An algorithm's body is out of sight, but it is known to take each item of the range it
// is given.

#include "checks/frontend/clang/Lowering.h"
#include "checks/model/Traversal.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;

const FunctionDecl* Lowering::unaryFunctionIn(Datum datum) {
  for (const std::vector<Callable> held = functionsIn(datum);
       const Member& overload : held.front().overloads)
    if (const FunctionDecl* function = overload.declaration->getAsFunction();
        function && function->getNumParams() == 1)
      return function;
  return nullptr;
}

std::optional<Datum> Lowering::callIterating(llvm::StringRef name, Arguments operands,
                                             const Call& call) {
  if (name == "hands_out_positions")
    return walkRange(call, true) ? Datum{} : callUnknown(call, nullptr);
  if (name == "walks_range") return callUnknown(call, nullptr);
  if (name == "walks_segments" && operands.size() == 4) {
    const OriginId origin = originOf(call.expression);
    forEachPosition(memory_.integerOf(operands[1].datum), call, [&](Datum segment) {
      for (const Argument& offsets : operands.drop_front(2))
        advance(memory_.pointerOf(operands[0].datum),
                memory_.integerOf(subscript(offsets.datum, segment, origin)), false, origin);
    });
    return rememberedResult(call);
  }
  ComputedItems items{.source = call.expression};
  Sort item;
  if (name == "counting_from" && operands.size() == 1) {
    const Datum first =
        call.arguments.empty() ? Datum::integer(builder_.constant(0, kInt32)) : operands[0].datum;
    item = call.object ? types_.argumentOf(call.object->sort, 0) : memory_.sortOf(first);
    if (!item.is(Kind::Integer)) return callUnknown(call, nullptr);
    items.first = {convert(first, item, operands[0].origin), originOf(call.expression)};
  } else if (name == "mapped_by" && operands.size() == 2) {
    const FunctionDecl* function = unaryFunctionIn(operands[1].datum);
    items.first = {memory_.load(operands[0].datum), operands[0].origin};
    if (!function || !items.first.datum.is(Datum::Kind::Pointer) || !items.first.datum.cell)
      return callUnknown(call, nullptr);
    item = sortOf(function->getReturnType());
    items.function = operands[1].datum.cell;
  } else {
    return std::nullopt;
  }
  Sort sort = types_.pointerTo(item);
  sort.kind = Kind::Array;
  Cell* array = memory_.given(sort, "", kNoOrigin, InputKind::Unknown);
  computedItems_[array] = items;
  return memory_.load(Datum::place(array));
}

Cell* Lowering::elementAt(Datum pointer, OriginId origin) {
  const auto found = computedItems_.find(pointer.cell);
  if (found == computedItems_.end()) return memory_.element(pointer.cell, pointer.value);
  const ComputedItems items = found->second;
  if (items.function) {
    Call call{items.source,
              "",
              nullptr,
              {{subscript(items.first.datum, Datum::integer(pointer.value), origin), origin}}};
    Cell* result = memory_.local({Kind::Deduced}, "", kNoOrigin);
    memory_.store(result, callEach(call, functionsIn(Datum::place(items.function))), kNoOrigin);
    return result;
  }
  // The iterator's type is picked where it is made, so that is the step to change.
  Cell* item = memory_.local(*pointer.cell->sort.element, "", kNoOrigin);
  memory_.store(
      item,
      Datum::integer(builder_.binaryIn(kInt64, Op::Add, items.first.datum.value, pointer.value)),
      items.first.origin);
  return item;
}

/// A range is a pair of iterators, or one with a count further on. `last` gets the place of its
/// end.
ValueId Lowering::lengthOfRange(const Call& call, size_t first, size_t& last) {
  const Datum start = memory_.load(call.arguments[first].datum);
  const auto countAt = [&](Datum iterator) {
    const auto items = computedItems_.find(iterator.cell);
    return items == computedItems_.end() || items->second.function
               ? kNoValue
               : builder_.binaryIn(kInt64, Op::Add, items->second.first.datum.value,
                                   iterator.value);
  };
  for (last = first + 1; last < call.arguments.size(); ++last) {
    const Datum end = memory_.load(call.arguments[last].datum);
    if (end.is(Datum::Kind::Pointer) && end.cell == start.cell)
      return builder_.binaryIn(kInt64, Op::Sub, end.value, start.value);
    if (const ValueId to = countAt(end), from = countAt(start);
        to != kNoValue && from != kNoValue && last == first + 1)
      return builder_.binaryIn(kInt64, Op::Sub, to, from);
    // Any other constant is an initial value.
    if (end.is(Datum::Kind::Integer) &&
        (call.lastName().ends_with("_n") || !builder_.constantOf(end.value)))
      return end.value;
  }
  return kNoValue;
}

void Lowering::forEachPosition(ValueId length, const Call& call,
                               llvm::function_ref<void(Datum)> visit) {
  const OriginId origin = originOf(call.expression);
  const GuardId before = builder_.guard();
  // In a file for a GPU, the algorithm is a launch whose shape is the library's business.
  const bool launches = unit_.context.getLangOpts().CUDA && !builder_.inKernel();
  const ValueId one = builder_.constant(1, kUInt32);
  if (launches)
    builder_.enterKernel(
        {.origin = origin, .visible = true, .grid = {one, one, one}, .block = {one, one, one}});
  Cell* position = memory_.local(Sort::of(kInt64), "position", kNoOrigin);
  memory_.store(position, Datum::integer(builder_.constant(0, kInt64)), kNoOrigin);
  variables_.enterLoop(origin);
  const ValueId at = memory_.integerOf(Datum::place(position));
  variables_.assumeLoopTest(builder_.binary(Op::Less, at, length, origin), origin);
  if (builder_.reachable()) visit(Datum::integer(at));
  memory_.store(position, Datum::integer(builder_.binary(Op::Add, at, one)), kNoOrigin);
  variables_.leaveLoop();
  if (launches) builder_.leaveKernel();
  builder_.setGuard(before);
}

const Argument* Lowering::walkRange(const Call& call, bool handsPositions) {
  if ((computedItems_.empty() && !handsPositions) || !call.expression) return nullptr;
  const Arguments arguments = call.arguments;
  const auto isWalked = [&](const Argument& each) {
    if (!memory_.sortOf(each.datum).is(Kind::Pointer)) return false;
    const Cell* array = memory_.load(each.datum).cell;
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
      llvm::find_if(next, [&](const Argument& each) { return unaryFunctionIn(each.datum); });
  if (consumer == next.end()) consumer = nullptr;
  const OriginId origin = originOf(call.expression);
  forEachPosition(length, call, [&](Datum position) {
    for (const Argument& iterator : llvm::make_filter_range(arguments, isWalked)) {
      if (&iterator == &arguments[last]) continue;
      const Datum item = handsPositions ? position : subscript(iterator.datum, position, origin);
      Call inner{call.expression, "", nullptr, {{item, origin}}};
      if (consumer && &iterator == first)
        callEach(inner, functionsIn(consumer->datum));
      else if (!handsPositions && !computedItems_.at(memory_.load(iterator.datum).cell).function)
        escape(memory_.integerOf(item), kOffsets, origin);
    }
  });
  return consumer;
}

}  // namespace widthlint
