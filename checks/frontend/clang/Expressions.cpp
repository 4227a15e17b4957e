#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

/// The expression inside a node that changes nothing about its value, or null.
const Expr* unwrap(const Expr* expression) {
  if (const auto* node = dyn_cast<ParenExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<FullExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<MaterializeTemporaryExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<CXXBindTemporaryExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<SubstNonTypeTemplateParmExpr>(expression))
    return node->getReplacement();
  if (const auto* node = dyn_cast<CXXDefaultArgExpr>(expression)) return node->getExpr();
  if (const auto* node = dyn_cast<CXXDefaultInitExpr>(expression)) return node->getExpr();
  if (const auto* node = dyn_cast<CXXStdInitializerListExpr>(expression)) return node->getSubExpr();
  if (const auto* node = dyn_cast<CXXRewrittenBinaryOperator>(expression))
    return node->getSemanticForm();
  if (const auto* node = dyn_cast<PseudoObjectExpr>(expression)) return node->getSyntacticForm();
  if (const auto* node = dyn_cast<PackExpansionExpr>(expression)) return node->getPattern();
  if (const auto* node = dyn_cast<DesignatedInitExpr>(expression)) return node->getInit();
  if (const auto* node = dyn_cast<CompoundLiteralExpr>(expression)) return node->getInitializer();
  if (const auto* node = dyn_cast<ChooseExpr>(expression))
    return node->isConditionDependent() ? nullptr : node->getChosenSubExpr();
  if (const auto* node = dyn_cast<GenericSelectionExpr>(expression))
    return node->isResultDependent() ? nullptr : node->getResultExpr();
  return nullptr;
}

/// `(c ? a : b) = 1`. A library's class is a handle, which is better copied than stood for.
bool mayBeWrittenTo(const AbstractConditionalOperator* choice) {
  const QualType type = choice->getType();
  return choice->isLValue() && !choice->isTypeDependent() && !type.isConstQualified() &&
         (type->isScalarType() || type->isAggregateType());
}

}  // namespace

SymbolicValue Lowering::evaluate(const Expr* expression) {
  if (!expression || !builder_.reachable()) return {};
  ++steps_;
  if (frame_->account) ++frame_->account->steps;
  if (const Expr* inner = unwrap(expression)) return evaluate(inner);
  if (const auto* node = dyn_cast<CastExpr>(expression)) return evaluateCast(node);
  if (const auto* node = dyn_cast<DeclRefExpr>(expression)) return refer(node->getDecl(), node);
  if (const auto* node = dyn_cast<BinaryOperator>(expression))
    return evaluateBinary(node->getOpcode(), node->getLHS(), node->getRHS(), node);
  if (const auto* node = dyn_cast<UnaryOperator>(expression))
    return evaluateUnary(node->getOpcode(), node->getSubExpr(), node);
  if (const auto* node = dyn_cast<ArraySubscriptExpr>(expression)) {
    // `getBase()` takes an index of dependent type for the base.
    const bool isReversed =
        node->getLHS()->getType()->isIntegerType() && node->getRHS()->getType()->isPointerType();
    const SymbolicValue base = evaluate(isReversed ? node->getRHS() : node->getLHS());
    return subscript(base, evaluate(isReversed ? node->getLHS() : node->getRHS()), originOf(node));
  }
  if (const auto* node = dyn_cast<MemberExpr>(expression)) return evaluateField(node);
  if (const auto* node = dyn_cast<CXXDependentScopeMemberExpr>(expression))
    return member(objectOf(node->isImplicitAccess() ? nullptr : node->getBase(), node->isArrow()),
                  node->getMember().getAsString());
  if (const auto* node = dyn_cast<MSPropertyRefExpr>(expression))
    return member(objectOf(node->getBaseExpr(), node->isArrow()),
                  node->getPropertyDecl()->getName());
  if (const auto* node = dyn_cast<CUDAKernelCallExpr>(expression)) return evaluateLaunch(node);
  if (const auto* node = dyn_cast<CXXOperatorCallExpr>(expression)) {
    const SymbolicValue result = evaluateOperatorCall(node);
    // `counter++` on an atomic, or the distance of two iterators.
    const bool isLost =
        result.is(SymbolicValue::Kind::Nothing) ||
        (result.is(SymbolicValue::Kind::Place) && result.cell->type.is(Kind::Object));
    return isLost && typeOf(node->getType()).is(Kind::Integer)
               ? unknown(typeOf(node->getType()), node)
               : result;
  }
  if (const auto* node = dyn_cast<CallExpr>(expression))
    return evaluateCall(node, node->getCallee(), {node->getArgs(), node->getNumArgs()});
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expression))
    return evaluateChoice(node, mayBeWrittenTo(node));
  if (const auto* node = dyn_cast<LambdaExpr>(expression)) return evaluateLambda(node);
  if (const auto* node = dyn_cast<RecoveryExpr>(expression)) return evaluateRecovered(node);
  if (const auto* node = dyn_cast<UnaryExprOrTypeTraitExpr>(expression))
    return evaluateSizeOf(node);
  if (const auto* node = dyn_cast<DependentScopeDeclRefExpr>(expression)) return nestedName(node);
  if (isa<CXXConstructExpr, InitListExpr, CXXUnresolvedConstructExpr, CXXParenListInitExpr,
          ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression))
    return temporary(typeOf(expression->getType()), expression);
  return evaluateOther(expression);
}

SymbolicValue Lowering::evaluateField(const MemberExpr* access) {
  Cell* object = objectOf(access->getBase(), access->isArrow());
  const auto* field = dyn_cast<FieldDecl>(access->getMemberDecl());
  if (!field) return refer(access->getMemberDecl(), access);
  if (!field->getIdentifier()) return SymbolicValue::place(object);
  if (field->getParent()->isUnion()) return SymbolicValue::place(unionMember(object, field));
  return member(object, field->getName(), {field, object->type.bindings});
}

/// Integers of one width share a cell. Any other member is unknown once another has been used.
Cell* Lowering::unionMember(Cell* object, const FieldDecl* field) {
  const SourceType type = types_.typeOf(field, object->type.bindings);
  const FieldDecl* first = *llvm::find_if(field->getParent()->fields(), [&](const FieldDecl* each) {
    const SourceType other = types_.typeOf(each, object->type.bindings);
    return each == field || (each->getIdentifier() && type.is(Kind::Integer) &&
                             other.is(Kind::Integer) && other.integer.bits == type.integer.bits);
  });
  Cell* cell = member(object, first->getName(), {first, object->type.bindings}).cell;
  const FieldDecl* last = std::exchange(object->lastUnionMember, first);
  const bool followsOther = last ? last != first && last->getParent() == first->getParent()
                                 : object->isWritten && !cell->isWritten && !cell->holdsStores;
  if (followsOther && (cell->holdsStores || cell->initial->content != InitialValue::Content::Given))
    memory_.forget(cell);
  if (cell->type.integer == type.integer || !type.is(Kind::Integer)) return cell;
  Cell* view = memory_.oneOf({{kNoValue, cell}});
  view->type = type;
  return view;
}

SymbolicValue Lowering::evaluateOther(const Expr* expression) {
  if (isa<CXXThisExpr>(expression)) return memory_.addressOf(self());
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(expression)) return memory_.null();
  if (isa<StringLiteral, PredefinedExpr>(expression)) return memory_.text();
  if (const auto* literal = dyn_cast<FloatingLiteral>(expression))
    return realConstant(literal->getValue());
  if (const auto* opaque = dyn_cast<OpaqueValueExpr>(expression)) {
    const auto known = opaqueValues_.find(opaque);
    return known != opaqueValues_.end() ? known->second : evaluate(opaque->getSourceExpr());
  }
  if (const auto* overloads = dyn_cast<OverloadExpr>(expression)) {
    Call unused;
    std::vector<Callable> callables = resolve(overloads, unused);
    const bool isFunction = !callables.front().overloads.empty();
    if (isFunction) return callableOf(callables.front());
    return tunable(unit_.origins.textOf(expression->getSourceRange()), kInt32,
                   originOf(expression));
  }
  if (const auto* block = dyn_cast<StmtExpr>(expression)) {
    const CompoundStmt* body = block->getSubStmt();
    for (const Stmt* part : body->body()) {
      if (part == body->body_back() && isa<Expr>(part)) return evaluate(cast<Expr>(part));
      execute(part);
    }
    return {};
  }
  if (const auto* creation = dyn_cast<CXXNewExpr>(expression)) {
    const SourceType type = typeOf(creation->getAllocatedType());
    if (!creation->isArray()) {
      const SymbolicValue object = temporary(type, creation->getInitializer());
      if (object.is(SymbolicValue::Kind::Place)) return memory_.addressOf(object.cell);
    } else if (const auto count = creation->getArraySize()) {
      builder_.addSink({SinkKind::Allocation, memory_.integerOf(evaluate(*count)),
                        originOf(creation), static_cast<unsigned>(type.bytes), "new"});
    }
    return unknown(types_.pointerTo(type), creation);
  }
  if (const std::optional<SymbolicValue> known = constantOf(expression)) return *known;
  if (const auto* size = dyn_cast<SizeOfPackExpr>(expression)) return evaluatePackSize(size);
  if (const auto* fold = dyn_cast<CXXFoldExpr>(expression);
      fold && isa<DeclRefExpr>(fold->getPattern()))
    return evaluateFold(fold);
  return evaluateUnknownKind(expression);
}

/// `sizeof...(sizes)` in a template that is read as written.
SymbolicValue Lowering::evaluatePackSize(const SizeOfPackExpr* size) {
  if (const auto* parameter = dyn_cast<ParmVarDecl>(size->getPack()))
    if (const Cell* cell = refer(parameter, size).cell; cell && !cell->pack.empty())
      return SymbolicValue::integer(builder_.constant(cell->pack.size(), kUInt64));
  // Portable code has no more template arguments than this ([implimits]).
  constexpr Int kLongestPack = 1024;
  const std::string name = unit_.origins.textOf(size->getSourceRange());
  return SymbolicValue::integer(
      builder_.input(InputKind::Tunable, name, kUInt64, originOf(size), 0, kLongestPack));
}

/// `(sizes * ...)` in a template that is read as written.
SymbolicValue Lowering::evaluateFold(const CXXFoldExpr* fold) {
  const SymbolicValue pack = evaluate(fold->getPattern());
  SymbolicValue result = memory_.load(evaluate(fold->getInit()));
  if (!pack.cell || pack.cell->pack.empty())
    return unknown(typeOf(fold->getType()), fold, InputKind::Parameter);
  for (const auto [index, each] : llvm::enumerate(pack.cell->pack))
    result = index == 0 && !fold->getInit()
                 ? memory_.load(each)
                 : combine(fold->getOperator(), result, memory_.load(each), fold);
  return result;
}

/// Its operands are read, and its own value is an input.
SymbolicValue Lowering::evaluateUnknownKind(const Expr* expression) {
  SymbolicValue last;
  for (const Stmt* child : expression->children())
    if (const auto* operand = dyn_cast_or_null<Expr>(child)) last = evaluate(operand);
  if (isa<CXXThrowExpr>(expression)) stop();
  if (isa<ParenListExpr>(expression)) return last;
  if (isa<BlockExpr>(expression))
    builder_.addGap(GapKind::Unsupported, originOf(expression), "the body of a block is not read");
  const SymbolicValue result = unknown(typeOf(expression->getType()), expression);
  // These compute with their operands, so a wrap among those would pass unseen.
  if (result.cell &&
      isa<CXXFoldExpr, ConvertVectorExpr, ShuffleVectorExpr, CoroutineSuspendExpr>(expression))
    result.cell->initial->isUnread = true;
  // `__atomic_fetch_add(&n, 1, order)`
  if (const auto* atomic = dyn_cast<AtomicExpr>(expression);
      atomic && !atomic->getPtr()->HasSideEffects(unit_.context))
    letWrite(evaluate(atomic->getPtr()), nullptr);
  return result;
}

std::optional<SymbolicValue> Lowering::constantOf(const Expr* expression) {
  if (expression->isValueDependent() || expression->containsErrors() ||
      expression->getType().isNull())
    return std::nullopt;
  const SourceType type = typeOf(expression->getType());
  Expr::EvalResult result;
  if (!type.is(Kind::Integer) || !expression->EvaluateAsInt(result, unit_.context) ||
      isInvented(expression))
    return std::nullopt;
  return SymbolicValue::integer(
      builder_.constant(result.Val.getInt().extOrTrunc(64).getExtValue(), type.integer));
}

SymbolicValue Lowering::evaluateChoice(const AbstractConditionalOperator* choice,
                                       bool isWrittenTo) {
  if (const auto* shortForm = dyn_cast<BinaryConditionalOperator>(choice)) {
    const SymbolicValue common = evaluate(shortForm->getCommon());
    opaqueValues_[shortForm->getOpaqueValue()] = common;
  }
  if (executeAssert(choice, choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr()))
    return {};
  const ValueId condition = truthOf(choice->getCond());
  std::vector<std::pair<GuardId, SymbolicValue>> arms;
  std::vector<Choice> places;
  branch(condition, originOf(choice->getCond()), [&](bool holds) {
    const SymbolicValue arm = evaluate(holds ? choice->getTrueExpr() : choice->getFalseExpr());
    if (builder_.reachable()) arms.emplace_back(builder_.guard(), memory_.load(arm));
    if (builder_.reachable() && arm.is(SymbolicValue::Kind::Place))
      places.push_back({condition, arm.cell});
  });
  if (isWrittenTo && places.size() == arms.size() && !places.empty())
    return SymbolicValue::place(places.size() == 1 ? places[0].cell
                                                   : memory_.oneOf(std::move(places)));
  if (arms.size() < 2) return arms.empty() ? SymbolicValue{} : arms[0].second;
  const SymbolicValue first = arms[0].second;
  const SymbolicValue second = arms[1].second;
  const auto either = [&](SymbolicValue::Kind kind) { return first.is(kind) || second.is(kind); };
  if (either(SymbolicValue::Kind::Integer) && !either(SymbolicValue::Kind::Pointer) &&
      !either(SymbolicValue::Kind::Ratio)) {
    const ValueId a = memory_.integerOf(first);
    return SymbolicValue::integer(
        builder_.select(condition, a, memory_.integerOf(second), originOf(choice)));
  }
  if (either(SymbolicValue::Kind::Pointer) && !either(SymbolicValue::Kind::Place))
    return memory_.eitherPointer(condition, first, second);
  if (!either(SymbolicValue::Kind::Place)) return {};
  const GuardId after = builder_.guard();
  Cell* merged = memory_.local({Kind::Deduced}, "", kNoOrigin);
  for (const auto& [guard, arm] : arms) {
    builder_.setGuard(guard);
    memory_.store(merged, arm, kNoOrigin);
  }
  builder_.setGuard(after);
  return SymbolicValue::place(merged);
}

SymbolicValue Lowering::evaluateLambda(const LambdaExpr* lambda) {
  for (const LambdaCapture& capture : lambda->explicit_captures())
    if (lambda->isInitCapture(&capture))
      if (const auto* variable = dyn_cast<VarDecl>(capture.getCapturedVar())) declare(variable);
  // What is captured by copy keeps its present value, whatever either side does later.
  Frame* closure = frame_;
  for (const LambdaCapture& capture : lambda->captures()) {
    if (capture.getCaptureKind() != LCK_ByCopy || lambda->isInitCapture(&capture)) continue;
    Cell* cell =
        variableNamed([&](const ValueDecl* each) { return each == capture.getCapturedVar(); });
    if (!cell || cell->isConstant ||
        (!cell->type.is(Kind::Integer) && !cell->type.is(Kind::Pointer)))
      continue;
    if (closure == frame_)
      closure = &frames_.emplace_back(
          Frame{.function = frame_->function, .closure = frame_, .bindings = frame_->bindings});
    closure->variables[capture.getCapturedVar()] = memory_.duplicate(cell);
  }
  if (frame_->standsAt == kNoOrigin) closures_.push_back({lambda, closure, builder_.guard()});
  return callableOf(
      {.overloads = {{lambda->getCallOperator(), frame_->bindings}}, .closure = closure});
}

SymbolicValue Lowering::evaluateSizeOf(const UnaryExprOrTypeTraitExpr* trait) {
  if (const std::optional<SymbolicValue> known = constantOf(trait)) return *known;
  const SourceType type = typeOf(trait->getTypeOfArgument());
  if (type.bytes != 0 && !type.is(Kind::Array))
    return SymbolicValue::integer(builder_.constant(type.bytes, kUInt64));
  // In bytes, as in a `float4` or a complex double.
  constexpr Int kLargestElement = 16;
  const std::string name = unit_.origins.textOf(trait->getSourceRange());
  const auto [entry, isNew] = remembered_.try_emplace(name);
  if (isNew)
    entry->second = SymbolicValue::integer(
        builder_.input(InputKind::Tunable, name, kUInt64, originOf(trait), 1, kLargestElement));
  return entry->second;
}

}  // namespace widthlint
