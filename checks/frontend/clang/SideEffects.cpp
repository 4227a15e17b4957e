// Effects that code rarely has, and that nothing in sight rules out: a function whose second result
// differs from its first, a global or a kept address that a callee writes to, two parameters that
// are one object. Each happens only under an exception (Builder::exception), so it defeats a proof
// but leaves the ordinary calls as they are.

#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"
#include "checks/model/Traversal.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

/// Whether the result depends only on the arguments, and on the objects that those show to it.
bool isAccessor(const FunctionDecl* function, bool isLibrary) {
  if (function->hasAttr<ConstAttr>() || function->hasAttr<PureAttr>() || function->isConstexpr())
    return true;
  if (const auto* method = dyn_cast<CXXMethodDecl>(function); method && method->isInstance())
    return method->isConst();
  bool readsObject = false;
  for (const ParmVarDecl* parameter : function->parameters()) {
    const QualType pointee = parameter->getType()->getPointeeType();
    if (!pointee.isNull() && !pointee.isConstQualified()) return false;
    readsObject |= !pointee.isNull();
  }
  return readsObject || (isLibrary && !function->param_empty());
}

unsigned latestStoreIn(const Cell* cell) {
  if (!cell || !cell->holdsStores) return 0;
  unsigned latest = cell->stores.empty() ? 0 : cell->stores.back().time;
  for (const Cell* part : llvm::make_second_range(cell->fields))
    latest = std::max(latest, latestStoreIn(part));
  for (const Cell* part : cell->elements) latest = std::max(latest, latestStoreIn(part));
  return latest;
}

/// A function of the project whose body is not visible, and that the code leads to; or null.
const FunctionDecl* unseenCalleeIn(const Stmt* statement, const AstOrigins& origins,
                                   llvm::SmallPtrSetImpl<const FunctionDecl*>& seen) {
  if (!statement || isa<CUDAKernelCallExpr>(statement)) return nullptr;
  const auto* call = dyn_cast<CallExpr>(statement);
  if (const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
      callee && callee->getBuiltinID() == 0 && !origins.isThirdParty(callee->getLocation()) &&
      seen.insert(callee).second) {
    if (!callee->hasBody()) return callee;
    if (const FunctionDecl* inner = unseenCalleeIn(callee->getBody(), origins, seen)) return inner;
  }
  for (const Stmt* child : statement->children())
    if (const FunctionDecl* inner = unseenCalleeIn(child, origins, seen)) return inner;
  return nullptr;
}

}  // namespace

std::optional<SymbolicValue> Lowering::otherResult(const Call& call, const FunctionDecl* callee,
                                                   Cell* earlier) {
  if (!callee || findMark(callee, kInventedMark) || !earlier || !earlier->isConstant ||
      !call.result.is(Kind::Integer) || call.result.integer.isBool())
    return std::nullopt;
  unsigned latest = latestStoreIn(call.object);
  for (const Argument& argument : call.arguments)
    latest = std::max(latest, latestStoreIn(memory_.load(argument.symbolic).cell));
  const auto [first, isFirst] = latestStores_.try_emplace(earlier, latest);
  if (isFirst || (first->second == latest &&
                  isAccessor(callee, unit_.origins.isThirdParty(callee->getLocation()))))
    return std::nullopt;
  return unknown(call.result, call.expression, earlier->initial->kind);
}

void Lowering::addIntegersIn(Cell* cell, bool isCopied, std::vector<Cell*>& integers) {
  if (cell->isAtVariableIndex || cell->isConstant) return;
  isCopied |= std::exchange(cell->isCopied, false);
  const CXXRecordDecl* record = cell->type.record;
  if (isCopied && record && record->hasDefinition() && isOwnData(cell->type))
    for (const FieldDecl* field : record->fields())
      if (field->getIdentifier() && !field->getType().isConstQualified())
        member(cell, field->getName(), {field, cell->type.bindings});
  // The copy reads it as if it were a variable of its own.
  if (isCopied && cell->type.is(Kind::Integer) && !cell->variable)
    builder_.copy(memory_.integerOf(SymbolicValue::place(cell)), cell->name, cell->origin);
  if (cell->type.is(Kind::Integer) && cell->variable) integers.push_back(cell);
  for (Cell* part : llvm::make_second_range(cell->fields))
    if (part->whole == cell) addIntegersIn(part, isCopied, integers);
  for (Cell* part : cell->elements) addIntegersIn(part, isCopied, integers);
}

bool Lowering::wasUsed(ValueId value) {
  const std::vector<Value>& values = builder_.program().values;
  const std::vector<Guard>& guards = builder_.program().guards;
  used_.resize(values.size());
  while (testedUpTo_ + 1 < guards.size()) used_.set(guards[++testedUpTo_].condition);
  for (; usedUpTo_ < values.size(); ++usedUpTo_)
    for (const ValueId operand : operandsOf(values[usedUpTo_])) used_.set(operand);
  return used_[value];
}

void Lowering::doubt(Cell* cell, ValueId happens) {
  memory_.suppose(
      happens, cell,
      builder_.input(InputKind::Parameter, cell->name, cell->type.integer, cell->origin));
}

void Lowering::doubtGlobals(llvm::StringRef callee) {
  if (!builder_.reachable()) return;
  std::vector<Cell*> visible;
  for (const auto& [variable, cell] : globals_)
    if (!cell->isConstant && cast<VarDecl>(variable)->isExternallyVisible())
      visible.push_back(cell);
  // The map's order follows addresses, and results must repeat.
  std::ranges::sort(visible, {}, &Cell::birth);
  std::vector<Cell*> integers;
  for (Cell* cell : visible) addIntegersIn(cell, /*isCopied=*/false, integers);
  // In a loop it is too late; see anticipateCalls().
  for (Cell* cell : integers)
    if (cell->loopDepth >= variables_.loopDepth() && wasUsed(variables_.read(*cell->variable)))
      doubt(cell, builder_.exception("'" + callee.str() + "' changes '" + cell->name + "'"));
}

void Lowering::noteKeptAddress(Cell* cell, const std::string& keeper, const Cell* owner) {
  if (cell->isConstant || !builder_.reachable()) return;
  keptAddresses_.try_emplace(cell, KeptAddress{keeper, owner})
      .first->second.paths.push_back(builder_.guard());
}

void Lowering::noteKeptArguments(const Call& call, const FunctionDecl* callee, bool isLibrary) {
  if (callee->hasBody() || builder_.inKernel() || (isLibrary && !call.object)) return;
  for (const auto [argument, parameter] : llvm::zip(call.arguments, callee->parameters())) {
    const QualType type = parameter->getType();
    if ((!type->isPointerType() && !type->isLValueReferenceType()) ||
        type->getPointeeType().isConstQualified())
      continue;
    Cell* cell =
        type->isPointerType() ? memory_.load(argument.symbolic).cell : argument.symbolic.cell;
    // A buffer holds data, and a library's class is a handle.
    if (cell && (cell->type.is(Kind::Array) ? cell->isSmall : isOwnData(cell->type)))
      noteKeptAddress(cell, call.lastName().str(), isLibrary ? call.object : nullptr);
  }
}

void Lowering::doubtKeptAddresses(const Call& call, bool isLibrary) {
  if (keptAddresses_.empty() || !builder_.reachable() || builder_.inKernel()) return;
  for (const auto& [kept, address] : keptAddresses_) {
    if (address.owner ? address.owner != call.object : isLibrary) continue;
    std::vector<Cell*> integers;
    addIntegersIn(kept, /*isCopied=*/false, integers);
    // A new doubt adds nothing to a value that is unknown, and that nothing is made from.
    std::erase_if(integers, [&](const Cell* cell) {
      if (cell->loopDepth < variables_.loopDepth()) return true;
      const ValueId held = variables_.read(*cell->variable);
      return (builder_[held].op == Op::Input || doubted_.contains(held)) && !wasUsed(held);
    });
    if (integers.empty()) continue;
    ValueId wasKept = builder_.truth(false);
    for (const GuardId path : address.paths)
      wasKept = builder_.either(wasKept, builder_.conditionFor(path));
    if (builder_.constantOf(wasKept) == 0) continue;
    for (Cell* cell : integers) {
      doubt(cell,
            builder_.both(wasKept, builder_.exception("'" + call.lastName().str() + "' changes '" +
                                                      cell->name + "', whose address '" +
                                                      address.keeper + "' has kept")));
      doubted_.insert(variables_.read(*cell->variable));
    }
  }
}

/// Inside the loop it is too late: a variable that changes there is unknown without any exception.
void Lowering::anticipateCalls(const Stmt* loop) {
  const auto isRead = [](const auto& global) {
    const Cell* cell = global.second;
    return !cell->isConstant && (cell->variable || !cell->fields.empty() || cell->isCopied);
  };
  if (builder_.inKernel() || (keptAddresses_.empty() && llvm::none_of(globals_, isRead))) return;
  llvm::SmallPtrSet<const FunctionDecl*, 16> seen;
  if (const FunctionDecl* callee = unseenCalleeIn(loop, unit_.origins, seen)) {
    const Call call{.name = qualifiedNameOf(callee)};
    doubtKeptAddresses(call, /*isLibrary=*/false);
    doubtGlobals(call.lastName());
  }
}

void Lowering::addAliasable(QualType type, Cell* cell) {
  const QualType pointee = type->getPointeeType();
  if (!pointee.isNull() && !type.isRestrictQualified())
    aliasables_.push_back({pointee.getCanonicalType().getTypePtr(), cell, type->isPointerType()});
}

/// Elements at a variable index are data, and a valid input does not let those overlap its sizes.
void Lowering::writeThroughAliases(Cell* written) {
  if (aliasables_.size() < 2 || written->isAtVariableIndex) return;
  const auto objectOf = [](const Aliasable& parameter) {
    return parameter.isPointer ? parameter.cell->initial->pointee : parameter.cell;
  };
  const auto holds = [&](const Aliasable& parameter) {
    const Cell* object = objectOf(parameter);
    const Cell* whole = written;
    while (whole && whole != object) whole = whole->parent();
    return whole != nullptr;
  };
  const auto own = llvm::find_if(aliasables_, holds);
  if (own == aliasables_.end()) return;
  for (const Aliasable& other : aliasables_) {
    if (&other == &*own || other.pointee != own->pointee) continue;
    // Only what has been read or written there can have been relied on.
    const auto twinOf = [&](const auto& self, Cell* part) -> Cell* {
      if (part == objectOf(*own) && own->isPointer == other.isPointer) return objectOf(other);
      Cell* whole = part->parent() ? self(self, part->parent()) : nullptr;
      if (!whole) return nullptr;
      if (!part->whole) return memory_.element(whole, part->index);
      const auto field = whole->fields.find(part->key);
      return field == whole->fields.end() ? nullptr : field->second;
    };
    const auto [first, second] = std::minmax(own->cell->name, other.cell->name);
    const std::string what = "'" + first + "' and '" + second + "' are one object";
    memory_.forEachWritten(written, [&](Cell& part, ValueId value) {
      if (Cell* twin = part.isAtVariableIndex ? nullptr : twinOf(twinOf, &part);
          twin && twin->variable)
        memory_.suppose(builder_.exception(what, InputKind::Alias), twin, value);
    });
  }
}

void Lowering::leaveBlock(const CompoundStmt* block) {
  for (const Stmt* statement : block->body()) {
    const auto* group = dyn_cast<DeclStmt>(statement);
    const auto* variable = group ? dyn_cast<VarDecl>(*group->decl_begin()) : nullptr;
    const CXXRecordDecl* record = variable ? variable->getType()->getAsCXXRecordDecl() : nullptr;
    const Cell* object = record ? frame_->variables.lookup(variable) : nullptr;
    if (!object || !record->hasDefinition() || !record->hasUserDeclaredDestructor()) continue;
    const auto mayChange = [&](Cell* cell) {
      if (cell->type.is(Kind::Integer) && !cell->isConstant)
        doubt(cell, builder_.exception("the destructor of '" + object->name + "' changes '" +
                                       cell->name + "'"));
    };
    for (Cell* field : llvm::make_second_range(object->fields)) {
      if (field->whole != object) mayChange(field);
      for (const Cell* array : llvm::make_second_range(field->targets))
        if (array && array->isSmall && array->elements.size() == 1)
          mayChange(array->elements.front());
    }
  }
}

}  // namespace widthlint
