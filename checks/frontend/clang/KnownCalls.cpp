// Calls of functions that the library data or the configuration describes.

#include "checks/frontend/clang/KnownCalls.h"

#include "checks/frontend/clang/Exports.h"
#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

Usage usageOf(const Call& call) {
  // In C, a call of an undeclared macro is a call of a variable.
  return {.isMethod = call.object && call.object->name != call.name,
          .arguments = call.arguments.size()};
}

SymbolicValue Lowering::reportedSize(InputKind kind, const Call& call) {
  const OriginId origin = call.expression ? originOf(call.expression) : kNoOrigin;
  const IntType type = call.result.is(Kind::Integer) ? call.result.integer : kInt64;
  Arguments rest = call.arguments;
  if (kind == InputKind::Resource) {
    const SymbolicValue out = rest.empty() ? SymbolicValue{} : memory_.load(rest[0].symbolic);
    if (!out.is(SymbolicValue::Kind::Pointer))
      return unknown(SourceType::of(type), call.expression, kind);
    Cell* written = dereference(out, origin);
    const bool asksForMuch = llvm::any_of(rest.drop_front(), [&](const auto& argument) {
      const SymbolicValue value = memory_.load(argument.symbolic);
      return value.is(SymbolicValue::Kind::Integer) &&
             builder_.constantOf(value.value) > kSharedBytesOfAnyDevice;
    });
    memory_.forget(written,
                   written->type.is(Kind::Integer) && !asksForMuch ? InputKind::Occupancy : kind);
    return unknown(call.result, call.expression);
  }
  InitialValue* owner = call.object ? call.object->initial : nullptr;
  if (!owner && !rest.empty()) {
    const SymbolicValue first = memory_.load(rest.consume_front().symbolic);
    if (first.cell)
      owner = first.is(SymbolicValue::Kind::Pointer) ? dereference(first, origin)->initial
                                                     : first.cell->initial;
  }
  if (!owner || (!call.object && kind == InputKind::Dimension && rest.empty())) {
    // On the device, `size(fragment)` is that of a tile in registers or in shared memory.
    const bool isOfTile =
        kind == InputKind::Dimension &&
        (builder_.inKernel() || (frame_->function && runsOnDevice(frame_->function)));
    const InputKind guess = isOfTile ? InputKind::Tunable : InputKind::Unknown;
    return unknown(call.result, call.expression, call.object ? kind : guess);
  }
  // `t.shape().dim_size(0)` and `t.Shape().Size()` are about the tensor.
  if (owner->listedTensor && (kind == InputKind::Count) == rest.empty())
    owner = owner->listedTensor;
  // A 32-bit view of a tensor truncates the sizes that the tensor itself has given.
  const auto asDeclared = [&](ValueId size) {
    return SymbolicValue::integer(
        call.result.is(Kind::Integer) ? builder_.convert(size, type, origin) : size);
  };
  if (kind != InputKind::Count && !rest.empty())
    return asDeclared(
        tensors_.alongAxis(owner, kind, memory_.integerOf(rest[0].symbolic), type, origin));
  const bool isList =
      kind != InputKind::Count &&
      (call.result.is(Kind::Object) || (call.result.isOpen() && call.lastName() != "size"));
  if (isList) {
    const SymbolicValue list = rememberedResult(call);
    if (list.cell) list.cell->initial->listedTensor = owner;
    if (list.cell) list.cell->initial->kind = kind;
    return list;
  }
  if (kind == InputKind::Stride || !rest.empty() || owner->listedTensor) {
    const SymbolicValue size = rememberedResult(call);
    if (size.cell) size.cell->initial->kind = owner->listedTensor ? InputKind::Tunable : kind;
    return SymbolicValue::integer(memory_.integerOf(size));
  }
  return SymbolicValue::integer(tensors_.count(owner, call.lastName(), kind, type, origin));
}

SymbolicValue Lowering::callKnown(const LibraryFunction& function, Call& call) {
  const OriginId origin = call.expression ? originOf(call.expression) : kNoOrigin;
  for (const unsigned position : function.known.allocates) {
    const SymbolicValue size = position < call.arguments.size()
                                   ? memory_.load(call.arguments[position].symbolic)
                                   : SymbolicValue{};
    if (size.is(SymbolicValue::Kind::Integer))
      builder_.addSink({SinkKind::Allocation, size.value, origin, 0, call.lastName().str()});
  }
  const Arguments arguments = call.arguments;
  if (const std::optional<unsigned> first = function.known.launches;
      first && *first <= arguments.size()) {
    launch(callablesOf(arguments[0].symbolic), arguments.take_front(*first).drop_front(),
           {.expression = call.expression, .arguments = arguments.drop_front(*first)});
    return unknown(call.result, call.expression);
  }
  std::vector<std::pair<SymbolicValue, SymbolicValue>> writes;
  for (const auto& [position, value] : function.assigns)
    if (position == kObjectPosition ? call.object != nullptr : position < arguments.size())
      writes.emplace_back(position == kObjectPosition ? SymbolicValue::place(call.object)
                                                      : arguments[position].symbolic,
                          memory_.load(evaluateFormula(value, &call, {}, false)));
  SymbolicValue result;
  if (function.returns) {
    result = evaluateFormula(*function.returns, &call, {}, false);
    if (result.is(SymbolicValue::Kind::Nothing)) result = unknown(call.result, call.expression);
    const bool isOpen = result.is(SymbolicValue::Kind::Place) && result.cell->type.isOpen();
    if (isOpen && call.result.is(Kind::Integer))
      result = SymbolicValue::integer(memory_.integerOf(result));
    if (result.is(SymbolicValue::Kind::Integer) && call.result.is(Kind::Integer))
      result = convert(result, call.result, origin);
  } else if (function.known.size) {
    result = reportedSize(*function.known.size, call);
  } else if (function.known.allocates.empty()) {
    result = rememberedResult(call);
  } else {
    // Its first argument receives the buffer or the bytes.
    if (!call.arguments.empty() && !call.object &&
        memory_.typeOf(call.arguments[0].symbolic).is(Kind::Pointer))
      handOver(call.arguments[0], nullptr, call);
    if (call.object) memory_.forget(call.object);
    result = unknown(call.result, call.expression);
  }
  for (const auto& [target, value] : writes) assign(target, value, origin, origin);
  if (function.ensures)
    builder_.assume(memory_.truthOf(evaluateFormula(*function.ensures, &call, result, true)),
                    origin);
  if (function.asserts) {
    const ValueId holds = memory_.truthOf(evaluateFormula(*function.asserts, &call, result, true));
    builder_.assume(builder_.asserted(holds), origin);
  }
  return result;
}

}  // namespace widthlint
