#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"
#include "checks/model/Traversal.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

bool isMarkedInvented(const Decl* declaration) { return findMark(declaration, kInventedMark); }

SymbolicValue markUnread(SymbolicValue constant, Builder& builder) {
  if (constant.is(SymbolicValue::Kind::Integer)) builder.edit(constant.value).isUnread = true;
  return constant;
}

ValueId eitherOf(const AnnotateAttr& mark, const VarDecl& variable, IntType type,
                 Builder& builder) {
  const auto choice = [&](unsigned index) {
    const Expr* argument = mark.args_begin()[index];
    return builder.constant(argument->EvaluateKnownConstInt(variable.getASTContext()).getExtValue(),
                            type);
  };
  const std::string name = variable.getNameAsString() + " is " + toString(builder[choice(0)].low);
  const ValueId isFirst = builder.input(InputKind::Tunable, name, kBool, kNoOrigin);
  return builder.select(isFirst, choice(0), choice(1));
}

/// A bit-field has only its own bits. One of more than 32 is still computed with in 64.
SourceType cutToWidth(SourceType type, const ValueDecl* member) {
  const auto* field = dyn_cast<FieldDecl>(member);
  if (!field || !field->isBitField() || !field->hasConstantIntegerBitWidth() ||
      !type.is(Kind::Integer))
    return type;
  if (const unsigned bits = field->getBitWidthValue(); bits > 0 && bits <= kInt32.bits &&
                                                       bits < type.integer.bits &&
                                                       (bits > 1 || !type.integer.isSigned))
    type.integer.bits = static_cast<uint8_t>(bits);
  return type;
}

bool isCoordinateVariable(llvm::StringRef name) {
  return name == "threadIdx" || name == "blockIdx" || name == "blockDim" || name == "gridDim";
}

}  // namespace

SymbolicValue Lowering::callableOf(Callable callable) {
  Cell* cell = memory_.given({Kind::Object}, "", kNoOrigin, InputKind::Unknown);
  callable.namedIn = frame_;
  cell->callables.push_back(std::move(callable));
  return SymbolicValue::place(cell);
}

SymbolicValue Lowering::tunable(const std::string& name, IntType type, OriginId origin) {
  const auto [entry, isNew] = remembered_.try_emplace(name);
  if (isNew)
    entry->second = SymbolicValue::integer(builder_.input(InputKind::Tunable, name, type, origin));
  return entry->second;
}

Cell* Lowering::variableNamed(llvm::function_ref<bool(const ValueDecl*)> matches) {
  const ValueDecl* latest = nullptr;
  for (const Frame* scope = frame_; scope; scope = scope->closure) {
    for (const auto& [declaration, cell] : scope->variables)
      if (matches(declaration) && (!latest || latest->getLocation() < declaration->getLocation()))
        latest = declaration;
    if (latest) return scope->variables.lookup(latest);
  }
  return nullptr;
}

SymbolicValue Lowering::refer(const ValueDecl* declaration, const Expr* source) {
  for (const Frame* scope = frame_; scope; scope = scope->closure)
    if (Cell* cell = scope->variables.lookup(declaration)) return SymbolicValue::place(cell);
  if (const auto* function = dyn_cast<FunctionDecl>(declaration))
    return callableOf({.overloads = {{function}}});
  if (const auto* parameter = dyn_cast<NonTypeTemplateParmDecl>(declaration))
    return templateValue(parameter);
  if (const auto* binding = dyn_cast<BindingDecl>(declaration); binding && binding->getBinding())
    return evaluate(binding->getBinding());
  if (const auto* enumerator = dyn_cast<EnumConstantDecl>(declaration)) {
    if (const std::optional<SymbolicValue> known = constantOf(source)) return *known;
    if (enumerator->getInitExpr() && !isMarkedInvented(enumerator))
      return evaluate(enumerator->getInitExpr());
    const std::string name = enumerator->getNameAsString();
    if (isMarkedInvented(enumerator) && source)
      return markUnread(tunable(name, kInt32, originOf(source)), builder_);
    return tunable(name, kInt32, originOf(enumerator));
  }
  if (const auto* variable = dyn_cast<VarDecl>(declaration)) {
    Cell* cell = global(variable, frame_->bindings);
    // What the parser made up has no place of its own, so a gap names its first use.
    if (variable->isImplicit() && cell->origin == kNoOrigin && source)
      cell->origin = originOf(source);
    return SymbolicValue::place(cell);
  }
  Cell* cell =
      memory_.given(types_.typeOf(declaration, frame_->bindings), declaration->getNameAsString(),
                    originOf(declaration), InputKind::Parameter);
  return SymbolicValue::place(frame_->variables[declaration] = cell);
}

bool Lowering::isInvented(const Stmt* statement) {
  if (!statement) return false;
  const auto* reference = dyn_cast<DeclRefExpr>(statement);
  if (!reference)
    return llvm::any_of(statement->children(),
                        [&](const Stmt* child) { return isInvented(child); });
  if (isMarkedInvented(reference->getDecl()) || findMark(reference->getDecl(), kEitherMark))
    return true;
  const auto* variable = dyn_cast<VarDecl>(reference->getDecl());
  if (!variable || unit_.origins.isThirdParty(variable->getLocation())) return false;
  if (unit_.isInvented.try_emplace(variable, false).second &&
      isInvented(variable->getAnyInitializer()))
    unit_.isInvented[variable] = true;
  return unit_.isInvented[variable];
}

Cell* Lowering::global(const VarDecl* variable, const Bindings* bindings) {
  if (Cell* known = globals_.lookup(variable->getCanonicalDecl())) return known;
  const bool isConstant = variable->getType().isConstQualified() || isMarkedInvented(variable);
  const std::string name = variable->getNameAsString();
  Cell* cell = memory_.given(
      types_.typeOf(variable, bindings), name, originOf(variable),
      isConstant && !isa<ParmVarDecl>(variable) ? InputKind::Tunable : InputKind::Parameter);
  globals_[variable->getCanonicalDecl()] = cell;
  cell->loopDepth = 0;
  cell->isConstant = isConstant;
  cell->isShared = true;
  cell->initial->isUnread = isMarkedInvented(variable);
  cell->isSmall = variable->hasAttr<CUDASharedAttr>() || variable->hasAttr<CUDAConstantAttr>() ||
                  (cell->isSmall && cell->type.bytes != 0);
  const Expr* initializer = variable->getAnyInitializer(variable);
  if (name == "warpSize" && !initializer) cell->fixed = builder_.constant(32, kInt32);
  if (const AnnotateAttr* mark = findMark(variable, kEitherMark); mark && mark->args_size() == 2) {
    cell->fixed = eitherOf(*mark, *variable, cell->type.integer, builder_);
    return cell;
  }
  if (!isConstant || !initializer || isMarkedInvented(variable)) return cell;
  if (!cell->type.is(Kind::Integer) && !cell->type.isOpen()) return cell;

  std::optional<SymbolicValue> value = constantOf(initializer);
  if (!value && !unit_.origins.isThirdParty(variable->getLocation())) {
    Frame& scope = frames_.emplace_back(
        Frame{.caller = frame_, .bindings = bindings, .depth = frame_->depth + 1});
    const llvm::SaveAndRestore frame(frame_, &scope);
    value = memory_.load(evaluate(initializer));
  }
  if (!value || !value->is(SymbolicValue::Kind::Integer)) return cell;
  if (variable->isConstexpr() && variesAtRunTime(builder_.program(), value->value)) return cell;
  if (cell->type.isOpen())
    cell->type = cell->type.readAs(builder_.typeOf(value->value), /*isGuess=*/false);
  cell->fixed =
      builder_.copy(builder_.convert(value->value, cell->type.integer), name, cell->origin);
  types_.noteUse(cell->type, cell->fixed);
  return cell;
}

SymbolicValue Lowering::templateValue(const NonTypeTemplateParmDecl* parameter) {
  for (const Bindings* scope = frame_->bindings; scope; scope = scope->outer)
    if (Cell* function = scope->functions.lookup(parameter->getName()))
      return SymbolicValue::place(function);
  const SourceType sourceType = typeOf(parameter->getType());
  if (!sourceType.is(Kind::Integer) && !sourceType.isOpen()) return unknown(sourceType, nullptr);
  const IntType type = sourceType.is(Kind::Integer) ? sourceType.integer : kInt64;
  for (const Bindings* scope = frame_->bindings; scope; scope = scope->outer)
    if (const auto bound = scope->values.find(parameter->getName()); bound != scope->values.end())
      return SymbolicValue::integer(builder_.convert(bound->second, type));
  const SymbolicValue value = tunable(parameter->getNameAsString(), type, originOf(parameter));
  return SymbolicValue::integer(builder_.convert(value.value, type));
}

/// `Traits::kBlockSize`.
SymbolicValue Lowering::nestedName(const DependentScopeDeclRefExpr* reference) {
  const NestedNameSpecifier qualifier = reference->getQualifier();
  SourceType owner;
  if (qualifier.getKind() == NestedNameSpecifier::Kind::Type)
    owner = typeOf(QualType(qualifier.getAsType(), 0));
  const Member found = types_.fieldOf(owner, reference->getDeclName().getAsString());
  const auto* variable = dyn_cast_or_null<VarDecl>(found.declaration);
  const SourceType type = variable ? types_.typeOf(variable, found.bindings) : SourceType{};
  // A template's constant may differ in each specialization, so only its type is taken.
  if (variable && owner.record && !owner.record->isDependentContext())
    return SymbolicValue::place(global(variable, found.bindings));
  const SymbolicValue value =
      tunable(unit_.origins.textOf(reference->getSourceRange()),
              type.is(Kind::Integer) ? type.integer : kInt32, originOf(reference));
  const bool isMissing = isMissingScope(qualifier) || (owner.open && owner.open->isMissing);
  return isMissing ? markUnread(value, builder_) : value;
}

Cell* Lowering::self() {
  Frame* owner = frame_;
  while (!owner->self && owner->closure) owner = owner->closure;
  if (!owner->self) {
    const auto* method = dyn_cast_or_null<CXXMethodDecl>(owner->function);
    owner->self = memory_.given({.kind = Kind::Object,
                                 .record = method ? method->getParent() : nullptr,
                                 .bindings = owner->bindings},
                                "", kNoOrigin, InputKind::Parameter);
    owner->self->loopDepth = 0;
    owner->self->isShared = true;
  }
  return owner->self;
}

Cell* Lowering::objectOf(const Expr* base, bool isArrow) {
  if (!base || isa<CXXThisExpr>(base->IgnoreParenImpCasts())) return self();
  const SymbolicValue symbolic = evaluate(base);
  if (isArrow) return dereference(symbolic, originOf(base));
  if (symbolic.is(SymbolicValue::Kind::Place)) return symbolic.cell;
  return unknown({}, base).cell;
}

SymbolicValue Lowering::member(Cell* object, llvm::StringRef name, Member declared) {
  if (isCoordinateVariable(object->initial->name))
    if (const std::optional<SymbolicValue> coordinate =
            builtInCoordinate(object->initial->name, name))
      return *coordinate;
  if (const auto known = object->fields.find(name); known != object->fields.end())
    return SymbolicValue::place(known->second);
  if (!declared.declaration) declared = types_.fieldOf(object->type, name);
  if (const auto* shared = dyn_cast_or_null<VarDecl>(declared.declaration)) {
    if (!shared->getType().isConstQualified() ||
        types_.membersOf(object->type, shared->getDeclName()).size() == 1)
      return SymbolicValue::place(global(shared, declared.bindings));
    // Each class that the object may have gives the constant its own value.
    Cell* cell =
        memory_.field(object, name, types_.typeOf(shared, declared.bindings), originOf(shared));
    cell->initial =
        memory_.given(cell->type, cell->name, cell->origin, InputKind::Tunable)->initial;
    cell->isConstant = true;
    return SymbolicValue::place(cell);
  }
  const auto* field = cast_or_null<ValueDecl>(declared.declaration);
  if (!declared.bindings && object == frame_->self) declared.bindings = frame_->bindings;
  const SourceType type =
      field ? cutToWidth(types_.typeOf(field, declared.bindings), field) : SourceType{};
  // In a library's class, it is the project's declaration of the object that picks the types.
  const OriginId origin = field && isInModel(field) ? object->origin : originOf(field);
  Cell* cell = memory_.field(object, name, types_.partType(object->type, name, type), origin);
  if (findMark(object->type.record, kResourcesMark)) {
    cell->initial->kind = InputKind::Resource;
    cell->initial->least = findMark(field, kPositiveMark) ? 1 : 0;
  }
  return SymbolicValue::place(cell);
}

}  // namespace widthlint
