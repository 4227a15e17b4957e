// Calls whose callee is neither visible nor described.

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

/// These ask the runtime about a kernel, or set it up. They neither run nor keep it.
bool inspectsKernels(llvm::StringRef name) {
  return (name.consume_front("cuda") || name.consume_front("hip")) &&
         (name.starts_with("Func") || name.starts_with("Occupancy"));
}

}  // namespace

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
  if (!inspectsKernels(call.lastName())) noteEscape(value);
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
  std::optional<CallSite> site = beginCall(call, declaration);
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
  if (site) endCall(std::move(*site), call, declaration, result);
  if (declaration && declaration->isNoReturn()) builder_.setGuard(kUnreachable);
  return result;
}

}  // namespace widthlint
