#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;

namespace {

/// Arguments of these are data or text, not sizes.
bool takesNoSizes(llvm::StringRef name) {
  return name.contains_insensitive("atomic") || name.contains_insensitive("print") ||
         name.contains_insensitive("rand") || name.contains_insensitive("log") ||
         name.contains_insensitive("seed") || name.contains_insensitive("philox") ||
         name.starts_with("__") || name == "to_string" || name == "format" || name == "str";
}

}  // namespace

Datum Lowering::reportedSize(InputKind kind, const Call& call) {
  const OriginId origin = call.expression ? originOf(call.expression) : kNoOrigin;
  const IntType type = call.result.is(Kind::Integer) ? call.result.integer : kInt64;
  Arguments rest = call.arguments;
  if (kind == InputKind::Resource) {
    const Datum out = rest.empty() ? Datum{} : memory_.load(rest[0].datum);
    if (!out.is(Datum::Kind::Pointer)) return unknown(Sort::of(type), call.expression, kind);
    memory_.forget(dereference(out, origin), kind);
    return unknown(call.result, call.expression);
  }
  Past* owner = call.object ? call.object->past : nullptr;
  if (!owner && !rest.empty()) {
    const Datum first = memory_.load(rest.consume_front().datum);
    if (first.cell)
      owner = first.is(Datum::Kind::Pointer) ? dereference(first, origin)->past : first.cell->past;
  }
  if (!owner || (!call.object && kind == InputKind::Dimension && rest.empty()))
    return unknown(call.result, call.expression, call.object ? kind : InputKind::Unknown);
  // `t.shape().dim_size(0)` and `t.Shape().Size()` are about the tensor.
  if (owner->listedTensor && (kind == InputKind::Count) == rest.empty())
    owner = owner->listedTensor;
  if (kind != InputKind::Count && !rest.empty())
    return Datum::integer(
        tensors_.alongAxis(owner, kind, memory_.integerOf(rest[0].datum), type, origin));
  const bool isList =
      kind != InputKind::Count &&
      (call.result.is(Kind::Object) || (call.result.isOpen() && call.lastName() != "size"));
  if (isList) {
    const Datum list = rememberedResult(call);
    if (list.cell) list.cell->past->listedTensor = owner;
    if (list.cell) list.cell->past->kind = kind;
    return list;
  }
  if (kind == InputKind::Stride || !rest.empty() || owner->listedTensor) {
    const Datum size = rememberedResult(call);
    if (size.cell) size.cell->past->kind = owner->listedTensor ? InputKind::Tunable : kind;
    return Datum::integer(memory_.integerOf(size));
  }
  return Datum::integer(tensors_.count(owner, call.lastName(), kind, type, origin));
}

Datum Lowering::callKnown(const LibraryFunction& function, Call& call) {
  const OriginId origin = call.expression ? originOf(call.expression) : kNoOrigin;
  for (const unsigned position : function.known.allocates) {
    const Datum size =
        position < call.arguments.size() ? memory_.load(call.arguments[position].datum) : Datum{};
    if (size.is(Datum::Kind::Integer))
      builder_.addSink({SinkKind::Allocation, size.value, origin, 0, call.lastName().str()});
  }
  const Arguments arguments = call.arguments;
  if (const std::optional<unsigned> first = function.known.launches;
      first && *first <= arguments.size()) {
    launch(callablesOf(arguments[0].datum), arguments.take_front(*first).drop_front(),
           {.expression = call.expression, .arguments = arguments.drop_front(*first)});
    return unknown(call.result, call.expression);
  }
  std::vector<std::pair<Datum, Datum>> writes;
  for (const auto& [position, value] : function.assigns)
    if (position < arguments.size())
      writes.emplace_back(arguments[position].datum,
                          memory_.load(evaluateFormula(value, &call, {}, false)));
  Datum result;
  if (function.returns) {
    result = evaluateFormula(*function.returns, &call, {}, false);
    if (result.is(Datum::Kind::Nothing)) result = unknown(call.result, call.expression);
    if (result.is(Datum::Kind::Integer) && call.result.is(Kind::Integer))
      result = convert(result, call.result, origin);
  } else if (function.known.size) {
    result = reportedSize(*function.known.size, call);
  } else if (function.known.allocates.empty()) {
    result = rememberedResult(call);
  } else {
    // Its first argument receives the buffer or the bytes.
    if (!call.arguments.empty() && !call.object &&
        memory_.sortOf(call.arguments[0].datum).is(Kind::Pointer))
      handOver(call.arguments[0], nullptr, call);
    if (call.object) memory_.forget(call.object);
    result = unknown(call.result, call.expression);
  }
  for (const auto& [target, value] : writes) assign(target, value, origin, origin);
  if (function.ensures)
    builder_.assume(memory_.truthOf(evaluateFormula(*function.ensures, &call, result, true)),
                    origin);
  return result;
}

/// A function of the same arguments is taken to give the same result.
Datum Lowering::rememberedResult(const Call& call) {
  if (call.result.is(Kind::Void) || call.result.is(Kind::Real)) return {};
  std::string key = call.name + "(";
  const auto addKey = [&](Datum datum) {
    datum = memory_.load(datum);
    if (datum.cell) key += std::to_string(reinterpret_cast<uintptr_t>(datum.cell->past));
    if (datum.value != kNoValue)
      key += ":" + std::to_string(builder_.program().skipCopies(datum.value));
    key += ',';
    return !datum.is(Datum::Kind::Nothing);
  };
  bool isRepeatable = !call.object || addKey(Datum::place(call.object));
  bool isGetter = true;
  for (const Argument& argument : call.arguments) {
    isRepeatable &= addKey(argument.datum);
    const Datum value = memory_.load(argument.datum);
    isGetter &= !value.is(Datum::Kind::Integer) || builder_.constantOf(value.value);
  }
  // What an object says of itself is as free as its fields.
  isGetter &= call.object && call.object->past->kind != InputKind::Tunable;
  const auto create = [&] {
    return unknown(call.result, call.expression,
                   isGetter ? InputKind::Parameter : InputKind::Unknown);
  };
  if (!isRepeatable || takesNoSizes(call.lastName())) return create();
  if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  const Datum result = create();
  result.cell->isConstant = true;
  return remembered_[key] = result;
}

/// The callee may read the argument as a size, run it, or write through it.
void Lowering::handOver(const Argument& argument, const ParmVarDecl* parameter, const Call& call) {
  const Datum datum = argument.datum;
  const std::string target = parameter && parameter->getIdentifier() ? parameter->getNameAsString()
                                                                     : call.lastName().str();
  const bool readsSizes = !takesNoSizes(call.lastName());
  const QualType type = parameter ? parameter->getType() : QualType();
  const bool isReadOnly =
      parameter && (type->getPointeeType().isNull() || type->getPointeeType().isConstQualified());
  const Datum value = memory_.load(datum);
  if (value.is(Datum::Kind::Integer)) {
    if (readsSizes) escape(value.value, target, argument.origin, /*isArgument=*/true);
    const bool mayBeResult =
        parameter ? !isReadOnly : builder_.constantOf(value.value).value_or(1) <= 0;
    if (datum.is(Datum::Kind::Place) && !datum.cell->isConstant && mayBeResult)
      memory_.forget(datum.cell);
    return;
  }
  if (!value.cell) return;
  for (const Callable& callable : std::vector(value.cell->callables))
    if (callable.closure && canExpand(cast<FunctionDecl>(callable.overloads[0].declaration), call))
      lowerWithFreeParameters(cast<FunctionDecl>(callable.overloads[0].declaration),
                              callable.closure);
  const bool isPointer = value.is(Datum::Kind::Pointer);
  if (isPointer && !value.cell->isSmall) return;
  if (readsSizes)
    memory_.forEachWritten(value.cell, [&](Cell& part, ValueId number) {
      escape(number, part.name, argument.origin);
    });
  if (isReadOnly || value.cell->isConstant) return;
  if (isPointer && value.cell->elements.size() == 1 && value.cell->isShared)
    memory_.forget(value.cell->elements.front());
  else if (isPointer || parameter || value.cell->past->content != Past::Content::Given)
    memory_.forget(value.cell);
}

Datum Lowering::callUnknown(const Call& call, const FunctionDecl* declaration) {
  recordCall(call, declaration);
  const Datum result = rememberedResult(call);
  for (const auto [index, argument] : llvm::enumerate(call.arguments))
    handOver(argument,
             declaration && index < declaration->getNumParams() ? declaration->getParamDecl(index)
                                                                : nullptr,
             call);
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(declaration);
  if (call.object && !call.object->isConstant && (call.result.is(Kind::Void) || !method) &&
      !(method && method->isConst()))
    if (method || call.object->past->content != Past::Content::Given) memory_.forget(call.object);
  if (declaration && declaration->isNoReturn()) builder_.setGuard(kUnreachable);
  return result;
}

}  // namespace widthlint
