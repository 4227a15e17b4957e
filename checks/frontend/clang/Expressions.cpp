#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;
using Kind = Sort::Kind;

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

Datum Lowering::evaluate(const Expr* expression) {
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
    const Datum base = evaluate(isReversed ? node->getRHS() : node->getLHS());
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
    const Datum result = evaluateOperatorCall(node);
    // `counter++` on an atomic, or the distance of two iterators.
    const bool isLost = result.is(Datum::Kind::Nothing) ||
                        (result.is(Datum::Kind::Place) && result.cell->sort.is(Kind::Object));
    return isLost && sortOf(node->getType()).is(Kind::Integer)
               ? unknown(sortOf(node->getType()), node)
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
    return temporary(sortOf(expression->getType()), expression);
  return evaluateOther(expression);
}

Datum Lowering::evaluateField(const MemberExpr* access) {
  Cell* object = objectOf(access->getBase(), access->isArrow());
  const auto* field = dyn_cast<FieldDecl>(access->getMemberDecl());
  if (!field) return refer(access->getMemberDecl(), access);
  if (!field->getIdentifier()) return Datum::place(object);
  if (field->getParent()->isUnion()) return Datum::place(unionMember(object, field));
  return member(object, field->getName(), {field, object->sort.bindings});
}

/// Integers of one width share a cell. Any other member is unknown once another has been used.
Cell* Lowering::unionMember(Cell* object, const FieldDecl* field) {
  const Sort sort = types_.sortOf(field, object->sort.bindings);
  const FieldDecl* first = *llvm::find_if(field->getParent()->fields(), [&](const FieldDecl* each) {
    const Sort other = types_.sortOf(each, object->sort.bindings);
    return each == field || (each->getIdentifier() && sort.is(Kind::Integer) &&
                             other.is(Kind::Integer) && other.integer.bits == sort.integer.bits);
  });
  Cell* cell = member(object, first->getName(), {first, object->sort.bindings}).cell;
  const FieldDecl* last = std::exchange(object->lastUnionMember, first);
  const bool followsOther = last ? last != first && last->getParent() == first->getParent()
                                 : object->isWritten && !cell->isWritten && !cell->holdsStores;
  if (followsOther && (cell->holdsStores || cell->past->content != Past::Content::Given))
    memory_.forget(cell);
  if (cell->sort.integer == sort.integer || !sort.is(Kind::Integer)) return cell;
  Cell* view = memory_.oneOf({{kNoValue, cell}});
  view->sort = sort;
  return view;
}

Datum Lowering::evaluateOther(const Expr* expression) {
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
    const Sort sort = sortOf(creation->getAllocatedType());
    if (!creation->isArray()) {
      const Datum object = temporary(sort, creation->getInitializer());
      if (object.is(Datum::Kind::Place)) return memory_.addressOf(object.cell);
    } else if (const auto count = creation->getArraySize()) {
      builder_.addSink({SinkKind::Allocation, memory_.integerOf(evaluate(*count)),
                        originOf(creation), static_cast<unsigned>(sort.bytes), "new"});
    }
    return unknown(types_.pointerTo(sort), creation);
  }
  if (const std::optional<Datum> known = constantOf(expression)) return *known;
  if (const auto* fold = dyn_cast<CXXFoldExpr>(expression);
      fold && isa<DeclRefExpr>(fold->getPattern()))
    return evaluateFold(fold);
  return evaluateUnknownKind(expression);
}

/// `(sizes * ...)` in a template that is read as written.
Datum Lowering::evaluateFold(const CXXFoldExpr* fold) {
  const Datum pack = evaluate(fold->getPattern());
  Datum result = memory_.load(evaluate(fold->getInit()));
  if (!pack.cell || pack.cell->pack.empty())
    return unknown(sortOf(fold->getType()), fold, InputKind::Parameter);
  for (const auto [index, each] : llvm::enumerate(pack.cell->pack))
    result = index == 0 && !fold->getInit()
                 ? memory_.load(each)
                 : combine(fold->getOperator(), result, memory_.load(each), fold);
  return result;
}

/// Its operands are read, and its own value is an input.
Datum Lowering::evaluateUnknownKind(const Expr* expression) {
  Datum last;
  for (const Stmt* child : expression->children())
    if (const auto* operand = dyn_cast_or_null<Expr>(child)) last = evaluate(operand);
  if (isa<CXXThrowExpr>(expression)) stop();
  if (isa<ParenListExpr>(expression)) return last;
  if (isa<BlockExpr>(expression))
    builder_.addGap(GapKind::Unsupported, originOf(expression), "the body of a block is not read");
  const Datum result = unknown(sortOf(expression->getType()), expression);
  // These compute with their operands, so a wrap among those would pass unseen.
  if (result.cell &&
      isa<CXXFoldExpr, ConvertVectorExpr, ShuffleVectorExpr, CoroutineSuspendExpr>(expression))
    result.cell->past->isUnread = true;
  // `__atomic_fetch_add(&n, 1, order)`
  if (const auto* atomic = dyn_cast<AtomicExpr>(expression);
      atomic && !atomic->getPtr()->HasSideEffects(unit_.context))
    letWrite(evaluate(atomic->getPtr()), nullptr);
  return result;
}

std::optional<Datum> Lowering::constantOf(const Expr* expression) {
  if (expression->isValueDependent() || expression->containsErrors() ||
      expression->getType().isNull())
    return std::nullopt;
  const Sort sort = sortOf(expression->getType());
  Expr::EvalResult result;
  if (!sort.is(Kind::Integer) || !expression->EvaluateAsInt(result, unit_.context) ||
      isInvented(expression))
    return std::nullopt;
  return Datum::integer(
      builder_.constant(result.Val.getInt().extOrTrunc(64).getExtValue(), sort.integer));
}

Datum Lowering::evaluateChoice(const AbstractConditionalOperator* choice, bool isWrittenTo) {
  if (const auto* shortForm = dyn_cast<BinaryConditionalOperator>(choice)) {
    const Datum common = evaluate(shortForm->getCommon());
    opaqueValues_[shortForm->getOpaqueValue()] = common;
  }
  if (executeAssert(choice, choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr()))
    return {};
  const ValueId condition = truthOf(choice->getCond());
  std::vector<std::pair<GuardId, Datum>> arms;
  std::vector<Choice> places;
  branch(condition, originOf(choice->getCond()), [&](bool holds) {
    const Datum arm = evaluate(holds ? choice->getTrueExpr() : choice->getFalseExpr());
    if (builder_.reachable()) arms.emplace_back(builder_.guard(), memory_.load(arm));
    if (builder_.reachable() && arm.is(Datum::Kind::Place)) places.push_back({condition, arm.cell});
  });
  if (isWrittenTo && places.size() == arms.size() && !places.empty())
    return Datum::place(places.size() == 1 ? places[0].cell : memory_.oneOf(std::move(places)));
  if (arms.size() < 2) return arms.empty() ? Datum{} : arms[0].second;
  const Datum first = arms[0].second;
  const Datum second = arms[1].second;
  const auto either = [&](Datum::Kind kind) { return first.is(kind) || second.is(kind); };
  if (either(Datum::Kind::Integer) && !either(Datum::Kind::Pointer) &&
      !either(Datum::Kind::Ratio)) {
    const ValueId a = memory_.integerOf(first);
    return Datum::integer(
        builder_.select(condition, a, memory_.integerOf(second), originOf(choice)));
  }
  if (either(Datum::Kind::Pointer) && !either(Datum::Kind::Place))
    return memory_.eitherPointer(condition, first, second);
  if (!either(Datum::Kind::Place)) return {};
  const GuardId after = builder_.guard();
  Cell* merged = memory_.local({Kind::Deduced}, "", kNoOrigin);
  for (const auto& [guard, arm] : arms) {
    builder_.setGuard(guard);
    memory_.store(merged, arm, kNoOrigin);
  }
  builder_.setGuard(after);
  return Datum::place(merged);
}

Datum Lowering::evaluateLambda(const LambdaExpr* lambda) {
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
        (!cell->sort.is(Kind::Integer) && !cell->sort.is(Kind::Pointer)))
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

Datum Lowering::evaluateSizeOf(const UnaryExprOrTypeTraitExpr* trait) {
  if (const std::optional<Datum> known = constantOf(trait)) return *known;
  const Sort sort = sortOf(trait->getTypeOfArgument());
  if (sort.bytes != 0 && !sort.is(Kind::Array))
    return Datum::integer(builder_.constant(sort.bytes, kUInt64));
  // In bytes, as in a `float4` or a complex double.
  constexpr Int kLargestElement = 16;
  const std::string name = unit_.origins.textOf(trait->getSourceRange());
  const auto [entry, isNew] = remembered_.try_emplace(name);
  if (isNew)
    entry->second = Datum::integer(
        builder_.input(InputKind::Tunable, name, kUInt64, originOf(trait), 1, kLargestElement));
  return entry->second;
}

}  // namespace widthlint
