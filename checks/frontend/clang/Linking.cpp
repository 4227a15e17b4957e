// Records what the link step needs: the calls that leave the file, the entry's own interface, and
// the functions that code out of sight may call.

#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;

namespace {

/// Whether the caller sees what the function writes there.
bool isOutput(const ParmVarDecl* parameter) {
  const QualType pointee = parameter->getType()->getPointeeType();
  return !pointee.isNull() && !pointee.isConstQualified();
}

bool hasErrors(const Stmt* statement) {
  if (const auto* expression = dyn_cast_or_null<Expr>(statement))
    return expression->containsErrors();
  return statement && llvm::any_of(statement->children(), hasErrors);
}

bool changesObject(const FunctionDecl* function) {
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  return method && method->isInstance() && !method->isConst();
}

}  // namespace

std::optional<CallSite> Lowering::beginCall(const Call& call, const FunctionDecl* callee) {
  if (!callee || callee->hasBody() || callee->getBuiltinID() != 0 || !builder_.reachable() ||
      unit_.origins.isThirdParty(callee->getLocation()))
    return std::nullopt;
  std::optional<Symbol> symbol = symbolOf(callee);
  if (!symbol) return std::nullopt;
  CallSite site{.callee = std::move(*symbol),
                .origin = call.expression ? originOf(call.expression) : kNoOrigin,
                .guard = builder_.guard()};
  site.before.resize(callee->getNumParams() + 1, kNoSnapshot);
  site.argumentOrigins.resize(site.before.size(), kNoOrigin);
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (index >= callee->getNumParams()) break;
    site.before[index] = snapshots_.of(argument.symbolic);
    site.argumentOrigins[index] = argument.origin;
  }
  if (call.object) site.before.back() = snapshots_.of(SymbolicValue::place(call.object));
  return site;
}

void Lowering::endCall(CallSite site, const Call& call, const FunctionDecl* callee,
                       SymbolicValue result) {
  site.after.resize(site.before.size(), kNoSnapshot);
  for (const auto [parameter, argument, after] :
       llvm::zip(callee->parameters(), call.arguments, site.after))
    if (!site.isLaunch && isOutput(parameter)) after = snapshots_.of(argument.symbolic);
  if (call.object && changesObject(callee))
    site.after.back() = snapshots_.of(SymbolicValue::place(call.object));
  if (result.is(SymbolicValue::Kind::Place)) site.result = snapshots_.of(result.cell->initial);
  builder_.addCall(std::move(site));
}

void Lowering::recordInterface(Frame& frame, std::span<const InitialValue* const> given,
                               SymbolicValue result) {
  Interface interface{{.result = snapshots_.of(result)}, builder_.guard()};
  for (const auto [parameter, initial] : llvm::zip(frame.function->parameters(), given)) {
    const bool isIgnored = parameter->getType()->isIntegerType() && !parameter->isReferenced() &&
                           !frame.function->isInvalidDecl() &&
                           !hasErrors(frame.function->getBody());
    interface.before.push_back(isIgnored ? kNoSnapshot : snapshots_.of(initial));
    // A pointer that the function moved no longer says where its caller's array starts.
    Cell* cell =
        parameter->getType()->isPointerType() ? initial->pointee : frame.variables[parameter];
    SnapshotId after =
        cell && isOutput(parameter) ? snapshots_.of(SymbolicValue::place(cell)) : kNoSnapshot;
    if (after != kNoSnapshot && parameter->getType()->isPointerType())
      after = builder_.addSnapshot({.parts = {{kPointeePart, after}}});
    interface.after.push_back(after);
  }
  interface.before.push_back(frame.self ? snapshots_.of(given.back()) : kNoSnapshot);
  interface.after.push_back(frame.self && changesObject(frame.function)
                                ? snapshots_.of(SymbolicValue::place(frame.self))
                                : kNoSnapshot);
  if (frame.function->hasAttr<DeviceKernelAttr>()) interface.before.back() = sizesAskedOfLaunch();
  builder_.setInterface(std::move(interface));
}

void Lowering::noteEscape(SymbolicValue symbolic) {
  if (!symbolic.cell) return;
  llvm::SmallPtrSet<const Cell*, 16> seen;
  for (std::vector<const Cell*> open{symbolic.cell}; !open.empty();) {
    const Cell* cell = open.back();
    open.pop_back();
    if (!cell || !seen.insert(cell).second) continue;
    for (const Callable& callable : cell->callables)
      for (const Member& overload : callable.overloads)
        if (const FunctionDecl* function = overload.declaration->getAsFunction();
            function && !callable.closure)
          unit_.escaped.insert(function);
    llvm::append_range(open, llvm::make_second_range(cell->targets));
    for (const Choice& choice : cell->choices) open.push_back(choice.cell);
    llvm::append_range(open, llvm::make_second_range(cell->fields));
    llvm::append_range(open, cell->elements);
  }
}

}  // namespace widthlint
