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
  return nullptr;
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
    const Datum base = evaluate(node->getBase());
    return subscript(base, evaluate(node->getIdx()), originOf(node));
  }
  if (const auto* node = dyn_cast<MemberExpr>(expression)) {
    Cell* object = objectOf(node->getBase(), node->isArrow());
    const ValueDecl* declared = node->getMemberDecl();
    if (!isa<FieldDecl>(declared)) return refer(declared, node);
    if (!declared->getIdentifier()) return Datum::place(object);
    return member(object, declared->getName(), {declared, object->sort.bindings});
  }
  if (const auto* node = dyn_cast<CXXDependentScopeMemberExpr>(expression))
    return member(objectOf(node->isImplicitAccess() ? nullptr : node->getBase(), node->isArrow()),
                  node->getMember().getAsString());
  if (const auto* node = dyn_cast<MSPropertyRefExpr>(expression))
    return member(objectOf(node->getBaseExpr(), node->isArrow()),
                  node->getPropertyDecl()->getName());
  if (const auto* node = dyn_cast<CUDAKernelCallExpr>(expression)) return evaluateLaunch(node);
  if (const auto* node = dyn_cast<CXXOperatorCallExpr>(expression))
    return evaluateOperatorCall(node);
  if (const auto* node = dyn_cast<CallExpr>(expression))
    return evaluateCall(node, node->getCallee(), {node->getArgs(), node->getNumArgs()});
  if (const auto* node = dyn_cast<AbstractConditionalOperator>(expression))
    return evaluateChoice(node);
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

Datum Lowering::evaluateOther(const Expr* expression) {
  if (isa<CXXThisExpr>(expression)) return memory_.addressOf(self());
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(expression))
    return {Datum::Kind::Pointer, builder_.constant(0, kInt64)};
  if (isa<StringLiteral, PredefinedExpr>(expression)) return {};
  if (const auto* literal = dyn_cast<FloatingLiteral>(expression)) {
    const double value = literal->getValueAsApproximateDouble();
    if (!literal->getValue().isInteger() || value > static_cast<double>(kUInt32.max())) return {};
    return {Datum::Kind::Ratio, builder_.constant(static_cast<Int>(value), kInt64)};
  }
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
  Datum last;
  for (const Stmt* child : expression->children())
    if (const auto* operand = dyn_cast_or_null<Expr>(child)) last = evaluate(operand);
  if (isa<CXXThrowExpr>(expression)) builder_.setGuard(kUnreachable);
  return isa<ParenListExpr>(expression) ? last : unknown(sortOf(expression->getType()), expression);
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

Datum Lowering::convert(Datum datum, const Sort& sort, OriginId origin) {
  if (sort.is(Kind::Void)) return {};
  if (sort.is(Kind::Pointer)) return memory_.viewAs(datum, *sort.element);
  if (sort.is(Kind::Integer)) {
    if (sort.integer.isBool()) return Datum::integer(memory_.truthOf(datum));
    return Datum::integer(
        builder_.convert(memory_.integerOf(datum, sort.integer), sort.integer, origin));
  }
  datum = memory_.load(datum);
  if (!datum.is(Datum::Kind::Integer)) return datum;
  if (sort.is(Kind::Real)) return {Datum::Kind::Ratio, builder_.convert(datum.value, kInt64)};
  if (sort.is(Kind::Unknown) && !builder_.typeOf(datum.value).isWide())
    return Datum::integer(builder_.convert(datum.value, kInt64, origin));
  return datum;
}

Datum Lowering::evaluateCast(const CastExpr* cast) {
  const Datum operand = evaluate(cast->getSubExpr());
  const auto* written = dyn_cast<ExplicitCastExpr>(cast);
  switch (cast->getCastKind()) {
    case CK_LValueToRValue:
    case CK_ArrayToPointerDecay: return memory_.load(operand);
    case CK_NullToPointer: return {Datum::Kind::Pointer, builder_.constant(0, kInt64)};
    case CK_FunctionToPointerDecay:
    case CK_BuiltinFnToFnPtr:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_BaseToDerived:
    case CK_ConstructorConversion:
    case CK_UserDefinedConversion: return operand;
    case CK_NoOp:
      if (!written || cast->isGLValue()) return operand;
      break;
    case CK_LValueBitCast:
    case CK_LValueToRValueBitCast: return unknown(sortOf(cast->getType()), cast);
    default: break;
  }
  if (operand.is(Datum::Kind::Place) && !operand.cell->callables.empty()) return operand;
  if (written && written->getTypeAsWritten()->isReferenceType()) return operand;
  // Clang spells `(int)x` as a cast that does nothing, around an implicit one.
  const auto* implicit = dyn_cast<ImplicitCastExpr>(cast);
  if (implicit && implicit->isPartOfExplicitCast()) return operand;
  return convert(operand, sortOf(written ? written->getTypeAsWritten() : cast->getType()),
                 originOf(cast));
}

Datum Lowering::evaluateChoice(const AbstractConditionalOperator* choice) {
  if (const auto* shortForm = dyn_cast<BinaryConditionalOperator>(choice)) {
    const Datum common = evaluate(shortForm->getCommon());
    opaqueValues_[shortForm->getOpaqueValue()] = common;
  }
  const ValueId condition = truthOf(choice->getCond());
  std::vector<std::pair<GuardId, Datum>> arms;
  branch(condition, originOf(choice->getCond()), [&](bool holds) {
    const Datum arm =
        memory_.load(evaluate(holds ? choice->getTrueExpr() : choice->getFalseExpr()));
    if (builder_.reachable()) arms.emplace_back(builder_.guard(), arm);
  });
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
  if (!either(Datum::Kind::Place)) return first.cell ? first : second.cell ? second : Datum{};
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
  if (frame_->standsAt == kNoOrigin) closures_.push_back({lambda, frame_, builder_.guard()});
  return callableOf(
      {.overloads = {{lambda->getCallOperator(), frame_->bindings}}, .closure = frame_});
}

Datum Lowering::evaluateSizeOf(const UnaryExprOrTypeTraitExpr* trait) {
  if (const std::optional<Datum> known = constantOf(trait)) return *known;
  const Sort sort = sortOf(trait->getTypeOfArgument());
  if (sort.bytes != 0 && !sort.is(Kind::Array))
    return Datum::integer(builder_.constant(sort.bytes, kUInt64));
  constexpr Int kLargestElement = 16;
  const std::string name = unit_.origins.textOf(trait->getSourceRange());
  const auto [entry, isNew] = remembered_.try_emplace(name);
  if (isNew)
    entry->second = Datum::integer(
        builder_.input(InputKind::Tunable, name, kUInt64, originOf(trait), 1, kLargestElement));
  return entry->second;
}

}  // namespace widthlint
