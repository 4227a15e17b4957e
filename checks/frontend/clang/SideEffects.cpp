// Effects that code rarely has, and that nothing in sight rules out: a function whose second result
// differs from its first, a global that a callee changes, two parameters that are one object. Each
// happens only under an exception (Builder::exception), so it defeats a proof but leaves the
// ordinary calls as they are.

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

void Lowering::doubtTestedGlobals(const Call& call) {
  std::vector<Cell*> read;
  for (const auto& [variable, cell] : globals_)
    if (cell->variable && !cell->holdsStores && cell->type.is(Kind::Integer) &&
        cast<VarDecl>(variable)->isExternallyVisible())
      read.push_back(cell);
  if (read.empty() || !builder_.reachable()) return;
  const Program& program = builder_.program();
  Traversal tested(program.values);
  for (GuardId id = builder_.guard(); id != kAlways; id = program.guards[id].parent)
    tested.visit(program.guards[id].condition, [](ValueId) {});
  // The map's order follows addresses, and results must repeat.
  std::ranges::sort(read, {}, &Cell::birth);
  for (Cell* cell : read) {
    if (!tested.saw(variables_.read(*cell->variable))) continue;
    const ValueId changes =
        builder_.exception("'" + call.lastName().str() + "' changes '" + cell->name + "'");
    memory_.suppose(
        changes, cell,
        builder_.input(InputKind::Parameter, cell->name, cell->type.integer, cell->origin));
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
    const auto doubt = [&](Cell* cell) {
      if (!cell->type.is(Kind::Integer) || cell->isConstant) return;
      const ValueId changes = builder_.exception("the destructor of '" + object->name +
                                                 "' changes '" + cell->name + "'");
      memory_.suppose(
          changes, cell,
          builder_.input(InputKind::Parameter, cell->name, cell->type.integer, cell->origin));
    };
    for (Cell* field : llvm::make_second_range(object->fields)) {
      if (field->whole != object) doubt(field);
      for (const Cell* array : llvm::make_second_range(field->targets))
        if (array && array->isSmall && array->elements.size() == 1) doubt(array->elements.front());
    }
  }
}

}  // namespace widthlint
