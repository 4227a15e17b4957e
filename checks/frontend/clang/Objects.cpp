#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;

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
    const Datum datum = evaluate(expression);
    if (isa_and_nonnull<PackExpansionExpr>(expression) && datum.is(Datum::Kind::Place))
      for (const Datum each : datum.cell->pack) arguments.push_back({each, originOf(expression)});
    else
      arguments.push_back({datum, originOf(expression)});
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
      Cell* first = memory_.local(types_.sortOf(variable, frame_->bindings),
                                  variable->getNameAsString(), originOf(variable));
      initialize(first, initializer);
      noteEscape(Datum::place(first));
      memory_.forEachWritten(first, [&](Cell& part, ValueId value) {
        escape(value, part.name, originOf(initializer));
      });
    });
    return;
  }
  if (variable->hasExternalStorage() && !variable->hasAttr<CUDASharedAttr>()) return;
  Sort sort = types_.sortOf(variable, frame_->bindings);
  Cell* cell = memory_.local(sort, variable->getNameAsString(), originOf(variable));
  cell->isConstant = variable->getType().getNonReferenceType().isConstQualified();
  cell->isPerBlock = variable->hasAttr<CUDASharedAttr>() ||
                     (findMark(variable, kSharedMark) && !sort.is(Kind::Pointer));
  if (initializer && variable->getType()->isReferenceType()) {
    const Datum referred = evaluate(initializer);
    if (referred.is(Datum::Kind::Place))
      cell = referred.cell;
    else
      memory_.store(cell, referred, originOf(initializer));
  } else if (initializer) {
    // Clang's own value serves for what cannot be followed, such as a trait or a recursion.
    const std::optional<Datum> known =
        variable->isConstexpr() ? constantOf(initializer) : std::nullopt;
    if (known)
      memory_.store(cell, *known, kNoOrigin);
    else
      initialize(cell, initializer);
  } else if (sort.isRecord("dim3")) {
    construct(cell, {}, nullptr);
  } else if (variable->isInvalidDecl() || sort.isOpen()) {
    memory_.forget(cell);
  }
  frame_->variables[variable] = cell;

  bindParts(variable, cell);
}

/// The names of a structured binding. Clang has expressions for those of a struct or an array.
void Lowering::bindParts(const VarDecl* variable, Cell* cell) {
  const auto* decomposition = dyn_cast<DecompositionDecl>(variable);
  if (!decomposition) return;
  const bool isOwnClass = cell->sort.record && isOwnData(cell->sort);
  for (const auto [index, binding] : llvm::enumerate(decomposition->bindings())) {
    const VarDecl* holder = binding->getHoldingVar();
    if (holder && isOwnClass) declare(holder);
    if (binding->getBinding() && (!holder || isOwnClass)) continue;
    Cell* named = tupleItem(cell, index);
    if (named->sort.isOpen() && !binding->getType().isNull())
      named->sort = sortOf(binding->getType());
    if (named->origin == kNoOrigin) named->origin = originOf(binding);
    named->past->name = binding->getNameAsString();
    frame_->variables[binding] = named;
  }
}

Datum Lowering::temporary(const Sort& sort, const Expr* initializer) {
  const auto parts = initializer ? partsOf(initializer) : std::nullopt;
  const bool isScalar = !sort.is(Kind::Object) && !sort.is(Kind::Array);
  if (parts && parts->size() == 1 && isScalar)
    return sort.is(Kind::Void) ? evaluate(parts->front())
                               : convert(evaluate(parts->front()), sort, originOf(initializer));
  Cell* cell = memory_.local(sort.is(Kind::Void) ? Sort{} : sort, "", kNoOrigin);
  if (parts)
    construct(cell, argumentsOf(*parts), initializer);
  else if (initializer)
    initialize(cell, initializer);
  return Datum::place(cell);
}

void Lowering::initialize(Cell* cell, const Expr* initializer) {
  const Expr* inner = initializer;
  if (const auto* full = dyn_cast<FullExpr>(inner)) inner = full->getSubExpr();
  if (const auto* construction = dyn_cast<CXXConstructExpr>(inner))
    return constructWith(cell, construction);
  if (const auto* broken = dyn_cast<RecoveryExpr>(inner);
      broken && cell->sort.isRecord("dim3") && !broken->subExpressions().empty() &&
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
  if (cell->sort.isRecord("dim3")) return construct(cell, value, initializer);
  memory_.store(cell, value.datum, value.origin);
}

void Lowering::constructWith(Cell* cell, const CXXConstructExpr* construction) {
  const CXXConstructorDecl* constructor = construction->getConstructor();
  const Sort sort = sortOf(construction->getType());
  if (cell->sort.isOpen()) cell->sort = sort;
  Call call{construction,
            qualifiedNameOf(constructor),
            cell,
            argumentsOf({construction->getArgs(), construction->getNumArgs()}),
            {Kind::Void}};
  if (!cell->madeAs) cell->madeAs = constructor->getParent();
  if (constructor->isCopyOrMoveConstructor() || sort.isRecord("dim3"))
    return construct(cell, call.arguments, construction);
  if (construction->requiresZeroInitialization() && !cell->isWritten)
    cell->past->content = Past::Content::Zero;
  if (constructor->isTrivial() || cell->sort.is(Kind::Array)) return;
  const size_t written = llvm::count_if(
      construction->arguments(), [](const Expr* each) { return !each->isDefaultArgument(); });
  if (fillContainer(cell, Arguments(call.arguments).take_front(written), construction)) return;
  if (sort.isRecord("pair") || sort.isRecord("tuple")) return fillAggregate(cell, call.arguments);
  dispatch(call, {.overloads = {{constructor}}});
}

void Lowering::construct(Cell* cell, Arguments arguments, const Expr* source) {
  const Sort& sort = cell->sort;
  const bool isCompound = sort.is(Kind::Object) || sort.is(Kind::Array);
  if (arguments.size() == 1) {
    const Datum only = arguments[0].datum;
    const bool isCopy = only.is(Datum::Kind::Place) && only.cell->sort.is(Kind::Object) &&
                        (only.cell->sort.record == sort.record ||
                         isa_and_nonnull<CXXConstructExpr>(source) || sort.isRecord("dim3"));
    const auto* construction = dyn_cast_or_null<CXXConstructExpr>(source);
    const bool copiesIterator = construction &&
                                construction->getConstructor()->isCopyOrMoveConstructor() &&
                                memory_.sortOf(only).is(Kind::Pointer);
    if (!isCompound || copiesIterator || (isCopy && !sort.is(Kind::Array)))
      return memory_.store(cell, only, arguments[0].origin);
  }
  if (sort.isRecord("dim3")) {
    for (const auto [index, axis] : llvm::enumerate(std::array{"x", "y", "z"})) {
      const Argument size = index < arguments.size()
                                ? arguments[index]
                                : Argument{Datum::integer(builder_.constant(1, kUInt32))};
      memory_.store(memory_.field(cell, axis, Sort::of(kUInt32), kNoOrigin), size.datum,
                    size.origin);
    }
    return;
  }
  if (sort.is(Kind::Integer) && arguments.empty())
    return memory_.store(cell, Datum::integer(builder_.constant(0, sort.integer)), kNoOrigin);
  const bool hasConstructor = sort.record && sort.record->hasDefinition() &&
                              sort.record->hasUserDeclaredConstructor() &&
                              !sort.record->isAggregate();
  if (!hasConstructor || sort.isRecord("pair") || sort.isRecord("tuple"))
    return fillAggregate(cell, arguments,
                         source && !source->getType().isNull() && !sort.record
                             ? source->getType()->getAsRecordDecl()
                             : nullptr);
  Callable constructors{.namedIn = frame_};
  for (const Decl* declaration : sort.record->getDefinition()->decls())
    if (const auto* constructor =
            dyn_cast_or_null<CXXConstructorDecl>(declaration->getAsFunction());
        constructor && !constructor->isCopyOrMoveConstructor())
      constructors.overloads.push_back({constructor, sort.bindings});
  Call call{source,
            qualifiedNameOf(sort.record) + "::" + sort.record->getNameAsString(),
            cell,
            arguments,
            {Kind::Void}};
  dispatch(call, constructors);
}

void Lowering::initializePart(Cell* part, const Argument& value) {
  // An initializer is no assignment: the part had no value before it.
  if (!part->variable && !part->isWritten && part->past->content == Past::Content::Zero)
    part->past->content = Past::Content::Unset;
  memory_.store(part, value.datum, value.origin);
}

void Lowering::initializeField(Cell* object, Member declared, const Argument& value) {
  const auto* field = cast<FieldDecl>(declared.declaration);
  if (!field->getIdentifier()) return memory_.store(object, value.datum, value.origin);
  if (isMutableReference(field) && value.datum.is(Datum::Kind::Place) &&
      memory_.bindReference(object, field->getName(), value.datum.cell))
    return;
  if (Cell* part = member(object, field->getName(), declared).cell) initializePart(part, value);
}

void Lowering::fillAggregate(Cell* cell, Arguments arguments, const RecordDecl* record) {
  const Sort sort = cell->sort;
  if (sort.record) record = sort.record;
  if (record) record = record->getDefinition();
  const bool isKnown = sort.is(Kind::Array) || record;
  if (!cell->isWritten && isKnown) cell->past->content = Past::Content::Zero;
  if (!isKnown) memory_.forget(cell);
  cell->isWritten = true;
  if (sort.is(Kind::Array) || !record || sort.isRecord("tuple")) {
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      Cell* part = tupleItem(cell, index);
      if (part->sort.isOpen() && !sort.is(Kind::Array)) part->sort = {Kind::Deduced};
      initializePart(part, argument);
    }
    return;
  }
  const size_t bases = sort.record && sort.record->isAggregate() ? sort.record->getNumBases() : 0;
  for (const Argument& base : arguments.take_front(bases))
    memory_.store(cell, base.datum, base.origin);
  arguments = arguments.drop_front(std::min(bases, arguments.size()));
  for (const FieldDecl* field : record->fields())
    if (!arguments.empty() && !field->isUnnamedBitField())
      initializeField(cell, {field, sort.bindings}, arguments.consume_front());
}

}  // namespace widthlint
