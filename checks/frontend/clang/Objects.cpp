#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

/// The parts of a braced or parenthesized initializer.
std::optional<llvm::ArrayRef<const Expr*>> partsOf(const Expr* initializer) {
  using Parts = llvm::ArrayRef<const Expr*>;
  if (const auto* list = dyn_cast<InitListExpr>(initializer))
    return Parts(list->getInits(), list->getNumInits());
  if (const auto* list = dyn_cast<ParenListExpr>(initializer))
    return Parts(const_cast<ParenListExpr*>(list)->exprs());
  if (const auto* list = dyn_cast<CXXParenListInitExpr>(initializer))
    return Parts(list->getInitExprs());
  if (const auto* list = dyn_cast<CXXUnresolvedConstructExpr>(initializer)) {
    const bool isBraced = list->isListInitialization() && list->getNumArgs() == 1 &&
                          isa<InitListExpr>(list->getArg(0));
    return isBraced ? partsOf(list->getArg(0)) : Parts(list->arg_begin(), list->getNumArgs());
  }
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(initializer)) return Parts();
  return std::nullopt;
}

}  // namespace

std::vector<Argument> Lowering::argumentsOf(llvm::ArrayRef<const Expr*> expressions) {
  std::vector<Argument> arguments;
  for (const Expr* expression : expressions) {
    const SymbolicValue symbolic = evaluate(expression);
    if (isa_and_nonnull<PackExpansionExpr>(expression) && symbolic.is(SymbolicValue::Kind::Place))
      for (const SymbolicValue each : symbolic.cell->pack)
        arguments.push_back({each, originOf(expression)});
    else
      arguments.push_back({symbolic, originOf(expression)});
  }
  return arguments;
}

void Lowering::declare(const VarDecl* variable) {
  const Expr* initializer = variable->getInit();
  if (variable->isStaticLocal() && !variable->getType().isConstQualified() &&
      !variable->hasAttr<CUDASharedAttr>()) {
    // Its initializer runs in the first call only, and later ones may find any value.
    if (!initializer) return;
    branch(memory_.truthOf({}), kNoOrigin, [&](bool isFirstCall) {
      if (!isFirstCall) return;
      Cell* first = memory_.local(types_.typeOf(variable, frame_->bindings),
                                  variable->getNameAsString(), originOf(variable));
      initialize(first, initializer);
      noteEscape(SymbolicValue::place(first));
      memory_.forEachWritten(first, [&](Cell& part, ValueId value) {
        escape(value, part.name, originOf(initializer));
      });
    });
    return;
  }
  if (variable->hasExternalStorage() && !variable->hasAttr<CUDASharedAttr>()) return;
  SourceType type = types_.typeOf(variable, frame_->bindings);
  Cell* cell = memory_.local(type, variable->getNameAsString(), originOf(variable));
  cell->isConstant = variable->getType().getNonReferenceType().isConstQualified();
  cell->isPerBlock = variable->hasAttr<CUDASharedAttr>() ||
                     (findMark(variable, kSharedMark) && !type.is(Kind::Pointer));
  if (initializer && variable->getType()->isReferenceType()) {
    const SymbolicValue referred = evaluate(initializer);
    if (referred.is(SymbolicValue::Kind::Place))
      cell = referred.cell;
    else
      memory_.store(cell, referred, originOf(initializer));
  } else if (initializer) {
    // Clang's own value serves for what cannot be followed, such as a trait or a recursion.
    const std::optional<SymbolicValue> known =
        variable->isConstexpr() ? constantOf(initializer) : std::nullopt;
    if (known)
      memory_.store(cell, *known, kNoOrigin);
    else
      initialize(cell, initializer);
  } else if (type.isRecord("dim3")) {
    construct(cell, {}, nullptr);
  } else if (variable->isInvalidDecl() || type.isOpen()) {
    memory_.forget(cell);
  }
  frame_->variables[variable] = cell;

  bindParts(variable, cell);
}

/// The names of a structured binding. Clang has expressions for those of a struct or an array.
void Lowering::bindParts(const VarDecl* variable, Cell* cell) {
  const auto* decomposition = dyn_cast<DecompositionDecl>(variable);
  if (!decomposition) return;
  const bool isOwnClass = cell->type.record && isOwnData(cell->type);
  for (const auto [index, binding] : llvm::enumerate(decomposition->bindings())) {
    const VarDecl* holder = binding->getHoldingVar();
    if (holder && isOwnClass) declare(holder);
    if (binding->getBinding() && (!holder || isOwnClass)) continue;
    Cell* named = containers_.tupleItem(cell, index);
    if (named->type.isOpen() && !binding->getType().isNull())
      named->type = typeOf(binding->getType());
    if (named->origin == kNoOrigin) named->origin = originOf(binding);
    named->initial->name = binding->getNameAsString();
    frame_->variables[binding] = named;
  }
}

SymbolicValue Lowering::temporary(const SourceType& type, const Expr* initializer) {
  const auto parts = initializer ? partsOf(initializer) : std::nullopt;
  const bool isScalar = !type.is(Kind::Object) && !type.is(Kind::Array);
  if (parts && parts->size() == 1 && isScalar)
    return type.is(Kind::Void) ? evaluate(parts->front())
                               : convert(evaluate(parts->front()), type, originOf(initializer));
  Cell* cell = memory_.local(type.is(Kind::Void) ? SourceType{} : type, "", kNoOrigin);
  if (parts)
    construct(cell, argumentsOf(*parts), initializer);
  else if (initializer)
    initialize(cell, initializer);
  return SymbolicValue::place(cell);
}

void Lowering::initialize(Cell* cell, const Expr* initializer) {
  const Expr* inner = initializer;
  if (const auto* full = dyn_cast<FullExpr>(inner)) inner = full->getSubExpr();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(inner))
    return constructWith(cell, construction);
  if (const auto* broken = dyn_cast<RecoveryExpr>(inner);
      broken && cell->type.isRecord("dim3") && !broken->subExpressions().empty() &&
      broken->getBeginLoc() != broken->subExpressions()[0]->getBeginLoc())
    return construct(cell, argumentsOf(broken->subExpressions()), inner);
  if (const auto* list = dyn_cast<InitListExpr>(inner);
      list && list->getInitializedFieldInUnion() && list->getNumInits() == 1 &&
      list->getInitializedFieldInUnion()->getIdentifier()) {
    memory_.forget(cell);
    return initialize(unionMember(cell, list->getInitializedFieldInUnion()), list->getInit(0));
  }
  if (const auto parts = partsOf(inner); parts && !isa<CXXUnresolvedConstructExpr>(inner))
    return construct(cell, argumentsOf(*parts), inner);
  const Argument value{evaluate(initializer), originOf(initializer)};
  if (cell->type.isRecord("dim3")) return construct(cell, value, initializer);
  memory_.store(cell, value.symbolic, value.origin);
}

void Lowering::constructWith(Cell* cell, const CXXConstructExpr* construction) {
  const CXXConstructorDecl* constructor = construction->getConstructor();
  const SourceType type = typeOf(construction->getType());
  if (cell->type.isOpen()) cell->type = type;
  Call call{construction,
            qualifiedNameOf(constructor),
            cell,
            argumentsOf({construction->getArgs(), construction->getNumArgs()}),
            {Kind::Void}};
  if (!cell->madeAs) cell->madeAs = constructor->getParent();
  if (constructor->isCopyOrMoveConstructor() || type.isRecord("dim3"))
    return construct(cell, call.arguments, construction);
  if (construction->requiresZeroInitialization() && !cell->isWritten)
    cell->initial->content = InitialValue::Content::Zero;
  if (constructor->isTrivial() || cell->type.is(Kind::Array)) return;
  const size_t written = llvm::count_if(
      construction->arguments(), [](const Expr* each) { return !each->isDefaultArgument(); });
  if (containers_.fillContainer(cell, Arguments(call.arguments).take_front(written), construction))
    return;
  if (type.isRecord("pair") || type.isRecord("tuple")) return fillAggregate(cell, call.arguments);
  dispatch(call, {.overloads = {{constructor}}});
}

void Lowering::construct(Cell* cell, Arguments arguments, const Expr* source) {
  const SourceType& type = cell->type;
  const bool isCompound = type.is(Kind::Object) || type.is(Kind::Array);
  if (arguments.size() == 1) {
    const SymbolicValue only = arguments[0].symbolic;
    const bool isCopy = only.is(SymbolicValue::Kind::Place) && only.cell->type.is(Kind::Object) &&
                        (only.cell->type.record == type.record ||
                         isa_and_nonnull<CXXConstructExpr>(source) || type.isRecord("dim3"));
    const auto* construction = dyn_cast_or_null<CXXConstructExpr>(source);
    const bool copiesIterator = construction &&
                                construction->getConstructor()->isCopyOrMoveConstructor() &&
                                memory_.typeOf(only).is(Kind::Pointer);
    if (!isCompound || copiesIterator || (isCopy && !type.is(Kind::Array)))
      return memory_.store(cell, only, arguments[0].origin);
  }
  if (type.isRecord("dim3")) {
    for (const auto [index, axis] : llvm::enumerate(std::array{"x", "y", "z"})) {
      const Argument size = index < arguments.size()
                                ? arguments[index]
                                : Argument{SymbolicValue::integer(builder_.constant(1, kUInt32))};
      memory_.store(memory_.field(cell, axis, SourceType::of(kUInt32), kNoOrigin), size.symbolic,
                    size.origin);
    }
    return;
  }
  if (type.is(Kind::Integer) && arguments.empty())
    return memory_.store(cell, SymbolicValue::integer(builder_.constant(0, type.integer)),
                         kNoOrigin);
  const bool hasConstructor = type.record && type.record->hasDefinition() &&
                              type.record->hasUserDeclaredConstructor() &&
                              !type.record->isAggregate();
  if (!hasConstructor || type.isRecord("pair") || type.isRecord("tuple"))
    return fillAggregate(cell, arguments,
                         source && !source->getType().isNull() && !type.record
                             ? source->getType()->getAsRecordDecl()
                             : nullptr);
  Callable constructors{.namedIn = frame_};
  for (const Decl* declaration : type.record->getDefinition()->decls())
    if (const auto* constructor =
            dyn_cast_or_null<CXXConstructorDecl>(declaration->getAsFunction());
        constructor && !constructor->isCopyOrMoveConstructor())
      constructors.overloads.push_back({constructor, type.bindings});
  Call call{source,
            qualifiedNameOf(type.record) + "::" + type.record->getNameAsString(),
            cell,
            arguments,
            {Kind::Void}};
  dispatch(call, constructors);
}

void Lowering::initializePart(Cell* part, const Argument& value) {
  // An initializer is no assignment: the part had no value before it.
  if (!part->variable && !part->isWritten && part->initial->content == InitialValue::Content::Zero)
    part->initial->content = InitialValue::Content::Unset;
  memory_.store(part, value.symbolic, value.origin);
}

void Lowering::initializeField(Cell* object, Member declared, const Argument& value) {
  const auto* field = cast<FieldDecl>(declared.declaration);
  if (!field->getIdentifier()) return memory_.store(object, value.symbolic, value.origin);
  if (isMutableReference(field) && value.symbolic.is(SymbolicValue::Kind::Place) &&
      memory_.bindReference(object, field->getName(), value.symbolic.cell))
    return;
  if (Cell* part = member(object, field->getName(), declared).cell) initializePart(part, value);
}

void Lowering::fillAggregate(Cell* cell, Arguments arguments, const RecordDecl* record) {
  const SourceType type = cell->type;
  if (type.record) record = type.record;
  if (record) record = record->getDefinition();
  const bool isKnown = type.is(Kind::Array) || record;
  if (!cell->isWritten && isKnown) cell->initial->content = InitialValue::Content::Zero;
  if (!isKnown) memory_.forget(cell);
  cell->isWritten = true;
  if (type.is(Kind::Array) || !record || type.isRecord("tuple")) {
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      Cell* part = containers_.tupleItem(cell, index);
      if (part->type.isOpen() && !type.is(Kind::Array)) part->type = {Kind::Deduced};
      initializePart(part, argument);
    }
    return;
  }
  const size_t bases = type.record && type.record->isAggregate() ? type.record->getNumBases() : 0;
  for (const Argument& base : arguments.take_front(bases))
    memory_.store(cell, base.symbolic, base.origin);
  arguments = arguments.drop_front(std::min(bases, arguments.size()));
  for (const FieldDecl* field : record->fields())
    if (!arguments.empty() && !field->isUnnamedBitField())
      initializeField(cell, {field, type.bindings}, arguments.consume_front());
}

}  // namespace widthlint
