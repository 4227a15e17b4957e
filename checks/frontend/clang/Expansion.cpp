#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"
#include "checks/model/Traversal.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

/// Each expanded call deepens the lowering's own stack. Deeper calls are cut off.
constexpr unsigned kMostDepth = 200;
constexpr unsigned kMostAccessorStatements = 4;
constexpr unsigned kLeastStatementsOfTable = 16;
constexpr unsigned kMostThirdPartyDepth = 3;

bool isLambda(const FunctionDecl* function) {
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  return method && method->getParent()->isLambda();
}

/// The variable in `decltype(x)` or `std::decay_t<decltype(x)>`, as in a generic lambda.
const Expr* operandOfDecltype(QualType type) {
  if (const auto* alias = type->getAs<TemplateSpecializationType>();
      alias && alias->isTypeAlias()) {
    const llvm::StringRef name = alias->getTemplateName().getAsTemplateDecl()->getName();
    if (name == "decay_t" || name == "remove_cvref_t" || name == "remove_reference_t")
      return operandOfDecltype(alias->template_arguments()[0].getAsType());
  }
  const auto* declared = type->getAs<DecltypeType>();
  return declared ? dyn_cast<DeclRefExpr>(declared->getUnderlyingExpr()) : nullptr;
}

bool isInStandardLibrary(const DeclContext* context) {
  for (; context; context = context->getParent())
    if (const auto* space = dyn_cast<NamespaceDecl>(context))
      if (space->getName() == "std" || space->getName() == "__gnu_cxx") return true;
  return false;
}

}  // namespace

bool Lowering::canExpand(const FunctionDecl* function, const Call& call) {
  if (!function->hasBody(function) || !function->getBody()) return false;
  const size_t values = builder_.program().values.size();
  const size_t mostValues = unit_.budget.mostValues();
  const auto isRepeat = [&] {
    return unit_.budget.accountOf(patternOf(function), widthSignature(function)).expansions >=
           Budget::kLeastExpansions;
  };
  const auto* body = dyn_cast<CompoundStmt>(function->getBody());
  const bool isShort = body && body->size() <= kMostAccessorStatements;
  // An accessor adds hardly more than its unknown result would, and that result would be a gap.
  // Its repeats still end early enough to leave room for functions that are new.
  const size_t room = isShort && call.result.is(Kind::Integer) ? 2 : 1;
  const bool isFull =
      values > Budget::kFactorForNewCalls * mostValues ||
      unit_.budget.keepsOverrunning(patternOf(function)) ||
      ((steps_ > room * unit_.budget.mostSteps() || values > room * mostValues) && isRepeat());
  bool isCutOff = frame_->depth >= kMostDepth || (isFull && !isLambda(function));
  unsigned thirdPartyDepth = 0;
  for (const Frame* active = frame_; active; active = active->caller) {
    isCutOff |= active->function && patternOf(active->function) == patternOf(function);
    thirdPartyDepth += active->standsAt != kNoOrigin;
  }
  const bool isOwn = !unit_.origins.isThirdParty(function->getLocation());
  if (isOwn && isCutOff) unit_.cutOff.insert(function);
  if (isOwn || isCutOff || isModel(function)) return !isCutOff;
  if (llvm::any_of(call.arguments, [&](const Argument& argument) {
        return iterators_.isComputing(argument.symbolic);
      }))
    return false;
  // Of third-party code, only accessors matter: short functions of an integer, or that give one.
  const bool handlesIntegers = call.result.is(Kind::Integer) || call.result.isRecord("dim3") ||
                               llvm::any_of(call.arguments, [&](const Argument& argument) {
                                 return memory_.typeOf(argument.symbolic).is(Kind::Integer);
                               });
  return isShort && handlesIntegers && thirdPartyDepth < kMostThirdPartyDepth &&
         !isInStandardLibrary(function);
}

/// A long `constexpr` function of compile-time constants is a table of tile sizes. Following its
/// every row would cost more than the kernel, so an entry that Clang cannot give is a tunable.
std::optional<SymbolicValue> Lowering::lookUpConfiguration(const FunctionDecl* function,
                                                           const Call& call) {
  const auto* body = dyn_cast_or_null<CompoundStmt>(function->getBody());
  if (!function->isConstexpr() || !body || body->size() < kLeastStatementsOfTable ||
      !call.expression)
    return std::nullopt;
  if (const std::optional<SymbolicValue> known = constantOf(call.expression)) return known;
  bool isConstant = true;
  for (const Argument& argument : call.arguments) {
    const SymbolicValue value = memory_.load(argument.symbolic);
    if (!value.is(SymbolicValue::Kind::Integer) || variesAtRunTime(builder_.program(), value.value))
      return std::nullopt;
    isConstant &= builder_.constantOf(value.value).has_value();
  }
  // With constant arguments, only one row is followed.
  if (isConstant) return std::nullopt;
  const SymbolicValue entry = rememberedResult(call);
  if (entry.cell) entry.cell->initial->kind = InputKind::Tunable;
  return entry;
}

Frame& Lowering::openFrame(Member callee, const Callable& callable, const Call& call) {
  const auto* function = cast<FunctionDecl>(callee.declaration);
  function->hasBody(function);
  const OriginId callOrigin = call.expression ? originOf(call.expression) : kNoOrigin;
  Frame& frame = frames_.emplace_back(
      Frame{.function = function,
            .caller = frame_,
            .closure = callable.closure,
            .bindings = callable.closure ? callable.closure->bindings : callee.bindings,
            .call = callOrigin,
            .callExpression = call.expression,
            .depth = frame_->depth + 1,
            .birth = memory_.now()});
  for (const Argument& argument : call.arguments) {
    const bool isInteger = memory_.typeOf(argument.symbolic).is(Kind::Integer);
    frame.arguments.push_back(isInteger ? memory_.integerOf(argument.symbolic) : kNoValue);
  }
  if (isLambda(function)) {
    calledLambdas_.insert(cast<CXXMethodDecl>(function)->getParent());
  } else if (isa<CXXMethodDecl>(function)) {
    frame.self = call.object ? call.object : frame_->self;
    if (!frame.bindings)
      frame.bindings =
          frame.self && frame.self->type.bindings ? frame.self->type.bindings : nullptr;
  }
  if (unit_.origins.isThirdParty(function->getLocation())) {
    frame.standsAt = callOrigin;
  } else {
    unit_.lowered.insert(patternOf(function));
    if (!isLambda(function)) frame.pendingContracts = unit_.contracts.of(function);
  }
  frame.context = contextOf(function, callable, call);
  frame.account = &unit_.budget.accountOf(patternOf(function), widthsOf(function, callable));
  ++frame.account->expansions;
  frame.account->contexts.insert(frame.context);
  if (function->getDescribedFunctionTemplate()) bindTemplateArguments(frame, callable, call);
  return frame;
}

void Lowering::bindTemplateArguments(Frame& frame, const Callable& callable, const Call& call) {
  Bindings& bindings = types_.newBindings(frame.bindings);
  frame.bindings = &bindings;
  const llvm::SaveAndRestore scope(frame_, callable.namedIn ? callable.namedIn : frame_);
  const TemplateParameterList& parameters =
      *frame.function->getDescribedFunctionTemplate()->getTemplateParameters();
  for (const auto [parameter, written] : llvm::zip(parameters, callable.templateArguments)) {
    const TemplateArgument& argument = written.getArgument();
    if (argument.getKind() == TemplateArgument::Type) {
      const Expr* named = operandOfDecltype(argument.getAsType());
      const SourceType sourceType = typeOf(argument.getAsType());
      bindings.types[parameter->getName()] =
          named && sourceType.isOpen() ? memory_.typeOf(evaluate(named)) : sourceType;
    } else if (argument.getKind() == TemplateArgument::Expression) {
      const SymbolicValue value = memory_.load(evaluate(argument.getAsExpr()));
      if (value.is(SymbolicValue::Kind::Integer))
        bindings.values[parameter->getName()] = value.value;
      else if (value.cell && !value.cell->callables.empty())
        bindings.functions[parameter->getName()] = value.cell;
    }
  }
  for (const auto [parameter, argument] : llvm::zip(frame.function->parameters(), call.arguments)) {
    QualType type = parameter->getType().getNonReferenceType();
    SourceType sourceType = memory_.typeOf(argument.symbolic);
    if (type->isPointerType() && sourceType.is(Kind::Pointer)) {
      type = type->getPointeeType();
      sourceType = *sourceType.element;
    }
    const auto* deduced = dyn_cast<TemplateTypeParmType>(type.getTypePtr());
    if (deduced && deduced->getIdentifier() && !sourceType.isOpen())
      bindings.types.try_emplace(deduced->getIdentifier()->getName(), sourceType);
  }
}

void Lowering::bindParameters(Frame& frame, const Call& call) {
  for (const auto [index, parameter] : llvm::enumerate(frame.function->parameters())) {
    const SourceType type = types_.typeOf(parameter, frame.bindings);
    Cell* cell = memory_.local(type, parameter->getNameAsString(), originOf(parameter));
    cell->isConstant = parameter->getType().getNonReferenceType().isConstQualified();
    if (parameter->isParameterPack()) {
      for (const Argument& argument :
           llvm::drop_begin(call.arguments, std::min(index, call.arguments.size())))
        cell->pack.push_back(argument.symbolic);
    } else if (index < call.arguments.size()) {
      const auto [symbolic, origin] = call.arguments[index];
      const bool isAlias = parameter->getType()->isReferenceType() &&
                           symbolic.is(SymbolicValue::Kind::Place) &&
                           (!type.is(Kind::Integer) || symbolic.cell->type.isOpen() ||
                            symbolic.cell->type.integer == type.integer);
      if (isAlias && symbolic.cell->type.isOpen() && !type.isOpen() &&
          symbolic.cell->initial->number == kNoValue)
        symbolic.cell->type = type;
      if (isAlias)
        cell = symbolic.cell;
      else if (type.isRecord("dim3"))
        construct(cell, call.arguments[index], nullptr);
      else
        memory_.store(cell, symbolic, origin);
    } else if (parameter->hasDefaultArg() && !parameter->hasUnparsedDefaultArg() &&
               !parameter->hasUninstantiatedDefaultArg()) {
      initialize(cell, parameter->getDefaultArg());
    } else {
      // It comes from a pack that is not known.
      memory_.forget(cell, InputKind::Parameter);
    }
    frame.variables[parameter] = cell;
  }
}

SymbolicValue Lowering::executeFrame(Frame& frame) {
  const FunctionDecl* function = frame.function;
  const llvm::SaveAndRestore scope(frame_, &frame);
  const QualType result = function->getReturnType();
  const bool isDeduced =
      function->getDeclaredReturnType()->getContainedAutoType() && result->isDependentType();
  SourceType type = isDeduced ? SourceType{Kind::Deduced} : typeOf(result);
  if (function->isInvalidDecl() && function->getReturnTypeSourceRange().isInvalid()) type = {};
  frame.result = memory_.local(
      type, isLambda(function) ? "" : function->getNameAsString() + "()",
      isLambda(function) && function->getReturnTypeSourceRange().isInvalid() ? kNoOrigin
                                                                             : originOf(function));
  frame.start = builder_.guard();
  const size_t oldestBefore = memory_.exchangeOldestWritten(SIZE_MAX);
  const size_t stopsBefore = stops_;
  const size_t launchesBefore = launches_;
  const auto uncharged = [&] { return builder_.program().values.size() - chargedValues_; };
  const size_t unchargedBefore = uncharged();
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function)) {
    for (const CXXCtorInitializer* initializer : constructor->inits()) {
      const FieldDecl* field = initializer->getAnyMember();
      if (field && field->getIdentifier()) {
        if (isMutableReference(field))
          initializeField(self(), {field, frame.bindings},
                          {evaluate(initializer->getInit()), originOf(initializer->getInit())});
        else if (Cell* cell = member(self(), field->getName(), {field, frame.bindings}).cell)
          initialize(cell, initializer->getInit());
      } else if (isa<CXXConstructExpr>(initializer->getInit()->IgnoreImplicit())) {
        initialize(self(), initializer->getInit());
      } else {
        evaluate(initializer->getInit());
      }
    }
  }
  execute(function->getBody());
  checkJumps();
  arrive(std::move(frame.returns));
  if (!isLambda(function)) {
    const size_t ownValues = uncharged() - unchargedBefore;
    chargedValues_ += ownValues;
    unit_.budget.noteExpansion(patternOf(function), ownValues);
  }
  frame.account->launches |= launches_ != launchesBefore;
  const size_t oldest = memory_.exchangeOldestWritten(oldestBefore);
  if (isKernel(function)) {
    stops_ = stopsBefore;
  } else {
    memory_.exchangeOldestWritten(std::min(oldest, oldestBefore));
    frame.account->hasEffects |=
        oldest < frame.birth || (stops_ != stopsBefore && builder_.guard() != frame.start);
  }
  return type.is(Kind::Void) ? SymbolicValue{} : SymbolicValue::place(frame.result);
}

}  // namespace widthlint
