#include <ranges>

#include "checks/frontend/clang/KnownCalls.h"
#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

const FunctionDecl* functionOf(const NamedDecl* declaration) {
  return declaration ? declaration->getUnderlyingDecl()->getAsFunction() : nullptr;
}

bool accepts(const FunctionDecl* function, size_t count) {
  const bool takesAny =
      function->isVariadic() || llvm::any_of(function->parameters(), [](const ParmVarDecl* each) {
        return each->isParameterPack();
      });
  return count >= function->getMinRequiredArguments() &&
         (takesAny || count <= function->getNumParams());
}

/// 0 for an argument that suits its parameter; more for a worse match.
int mismatch(const SourceType& parameter, const SourceType& argument) {
  if (parameter.isOpen() || argument.isOpen()) return parameter.isOpen() ? 1 : 2;
  if (parameter.kind != argument.kind) return 16;
  if (parameter.is(Kind::Integer) && parameter.integer != argument.integer)
    return parameter.integer.bits < argument.integer.bits ? 6 : 3;
  return parameter.record == argument.record ? 0 : 1;
}

}  // namespace

/// Fills in the name and the object of `call`. The result is never empty.
std::vector<Callable> Lowering::resolve(const Expr* callee, Call& call) {
  callee = callee->IgnoreParenImpCasts();
  Callable callable{.namedIn = frame_};
  const auto byName = [&](const SourceType& owner, DeclarationName name) {
    call.name = (owner.record ? qualifiedNameOf(owner.record) + "::" : "") + name.getAsString();
    // Without the class, a method of a common name could be anyone's.
    if (!owner.record && unit_.library.find(call.name)) return;
    for (const Member& candidate : types_.membersOf(owner, name))
      if (functionOf(candidate.declaration)) callable.overloads.push_back(candidate);
    if (!owner.record && callable.overloads.size() > 1) callable.overloads.clear();
  };
  bool isArrow = false;
  const auto* access = dyn_cast<MemberExpr>(callee);
  const auto* broken = dyn_cast<RecoveryExpr>(callee);
  if (access && isa<FunctionDecl>(access->getMemberDecl())) {
    call.object = objectOf(access->getBase(), access->isArrow());
    const auto* method = dyn_cast<CXXMethodDecl>(access->getMemberDecl());
    if (method && method->isVirtual() && !access->hasQualifier())
      return overridesOf(method, call.object);
    callable.overloads = {{access->getMemberDecl(), call.object->type.bindings}};
  } else if (const auto* overloads = dyn_cast<OverloadExpr>(callee)) {
    if (const auto* method = dyn_cast<UnresolvedMemberExpr>(callee))
      call.object =
          objectOf(method->isImplicitAccess() ? nullptr : method->getBase(), method->isArrow());
    call.name = overloads->getName().getAsString();
    for (const NamedDecl* candidate : overloads->decls())
      if (functionOf(candidate))
        callable.overloads.push_back(
            {candidate, call.object ? call.object->type.bindings : nullptr});
    if (callable.overloads.empty() && !unit_.library.find(call.name))
      for (const NamedDecl* candidate : unit_.names[call.name])
        if (functionOf(candidate) && !candidate->isCXXClassMember())
          callable.overloads.push_back({candidate});
    callable.templateArguments = overloads->template_arguments();
  } else if (const auto* method = dyn_cast<CXXDependentScopeMemberExpr>(callee)) {
    call.object =
        objectOf(method->isImplicitAccess() ? nullptr : method->getBase(), method->isArrow());
    byName(call.object->type, method->getMember());
    callable.templateArguments = method->template_arguments();
  } else if (const auto* nested = dyn_cast<DependentScopeDeclRefExpr>(callee)) {
    const NestedNameSpecifier qualifier = nested->getQualifier();
    const bool isType = qualifier.getKind() == NestedNameSpecifier::Kind::Type;
    const SourceType owner = isType ? typeOf(QualType(qualifier.getAsType(), 0)) : SourceType{};
    if (owner.isRecord("numeric_limits") && owner.bindings && !owner.bindings->types.empty())
      call.result = owner.bindings->types.begin()->second;
    byName(owner, nested->getDeclName());
    callable.templateArguments = nested->template_arguments();
  } else if (const auto name = broken ? recoveredMember(broken, isArrow) : std::nullopt) {
    call.object = objectOf(broken->subExpressions()[0], isArrow);
    byName(call.object->type, &unit_.context.Idents.get(*name));
  } else if (broken && broken->subExpressions().empty()) {
    call.name =
        llvm::StringRef(unit_.origins.textOf(broken->getSourceRange())).split('<').first.str();
  } else if (const SymbolicValue symbolic = evaluate(callee);
             symbolic.is(SymbolicValue::Kind::Place)) {
    if (std::vector<Callable> held = callablesOf(symbolic);
        !held.front().overloads.empty() || held.size() > 1)
      return held;
    call.object = symbolic.cell;
    if (symbolic.cell->type.record)
      byName(symbolic.cell->type, unit_.context.DeclarationNames.getCXXOperatorName(OO_Call));
    else
      call.name = symbolic.cell->name;
  }
  // `f.template operator()<16>()` runs a lambda among its captures, as `f()` does.
  if (call.object && !call.object->callables.empty())
    callable.closure = call.object->callables.back().closure;
  return {callable};
}

Member Lowering::choose(const Callable& callable, const Call& call) {
  Member best;
  int leastCost = INT_MAX;
  for (const Member& candidate : callable.overloads) {
    const FunctionDecl* function = functionOf(candidate.declaration);
    if (callable.overloads.size() == 1) return readableForm({function, candidate.bindings});
    if (!accepts(function, call.arguments.size())) continue;
    int cost = function->hasBody() ? 0 : 1;
    for (const auto [parameter, argument] : llvm::zip(function->parameters(), call.arguments))
      cost +=
          mismatch(types_.typeOf(parameter, candidate.bindings), memory_.typeOf(argument.symbolic));
    if (cost >= leastCost) continue;
    leastCost = cost;
    best = {function, candidate.bindings};
  }
  return best;
}

/// An instantiation that failed, as where a header is missing, is read as its template was written.
Member Lowering::readableForm(Member member) {
  const auto* function = cast<FunctionDecl>(member.declaration);
  const FunctionDecl* pattern = function->getTemplateInstantiationPattern();
  const bool isSound = function->hasBody() && function->getBody() && !function->isInvalidDecl();
  if (isSound || !pattern || !pattern->hasBody(pattern) ||
      (unit_.origins.isThirdParty(pattern->getLocation()) && !isInModel(pattern)))
    return member;
  Bindings& bindings = types_.newBindings(member.bindings);
  const auto bind = [&](const TemplateParameterList& parameters,
                        const TemplateArgumentList& arguments) {
    for (const auto [parameter, argument] : llvm::zip(parameters, arguments.asArray())) {
      if (argument.getKind() == TemplateArgument::Type)
        bindings.types[parameter->getName()] = types_.typeOf(argument.getAsType(), nullptr);
      else if (argument.getKind() == TemplateArgument::Integral)
        bindings.values[parameter->getName()] =
            builder_.constant(argument.getAsIntegral().extOrTrunc(64).getExtValue(), kInt64);
      else if (argument.getKind() == TemplateArgument::Declaration &&
               functionOf(argument.getAsDecl()))
        bindings.functions[parameter->getName()] = refer(argument.getAsDecl(), nullptr).cell;
    }
  };
  if (const auto* owner = dyn_cast<ClassTemplateSpecializationDecl>(function->getDeclContext()))
    bind(*owner->getSpecializedTemplate()->getTemplateParameters(), owner->getTemplateArgs());
  if (pattern->getDescribedFunctionTemplate() && function->getTemplateSpecializationArgs())
    bind(*pattern->getDescribedFunctionTemplate()->getTemplateParameters(),
         *function->getTemplateSpecializationArgs());
  return {pattern, &bindings};
}

/// The latest value whose assignment was reached is the one that is called.
void Lowering::forEachCallable(const std::vector<Callable>& callables,
                               llvm::function_ref<void(const Callable&)> visit) {
  std::vector<GuardId> ends;
  for (const Callable& callable : std::views::reverse(callables)) {
    const GuardId remaining = builder_.guard();
    const ValueId applies = &callable == &callables.front() ? builder_.truth(true)
                                                            : builder_.conditionFor(callable.guard);
    builder_.assume(applies, kNoOrigin);
    if (builder_.reachable()) visit(callable);
    ends.push_back(builder_.guard());
    builder_.setGuard(remaining);
    builder_.assumeNot(applies, kNoOrigin);
  }
  builder_.setGuard(builder_.join(ends));
}

SymbolicValue Lowering::evaluateCall(const Expr* whole, const Expr* callee,
                                     llvm::ArrayRef<const Expr*> arguments) {
  if (const auto* plain = dyn_cast<CallExpr>(whole); plain && plain->getDirectCallee()) {
    const FunctionDecl* function = plain->getDirectCallee();
    const bool mayFold =
        function->getBuiltinID() != 0 ||
        (function->isConstexpr() && (arguments.empty() || function->isConsteval() ||
                                     unit_.origins.isThirdParty(function->getLocation())));
    if (const std::optional<SymbolicValue> known = mayFold ? constantOf(whole) : std::nullopt)
      return *known;
  }
  Call call{.expression = whole, .result = typeOf(whole->getType())};
  const std::vector<Callable> callables = resolve(callee, call);
  call.arguments = argumentsOf(arguments);
  return callEach(call, callables);
}

std::vector<Callable> Lowering::functionsIn(SymbolicValue symbolic) {
  std::vector<Callable> held = callablesOf(symbolic);
  if (!held.front().overloads.empty() || !symbolic.is(SymbolicValue::Kind::Place) ||
      !symbolic.cell->type.record)
    return held;
  held.front().object = symbolic.cell;
  held.front().namedIn = frame_;
  for (const Member& candidate : types_.membersOf(
           symbolic.cell->type, unit_.context.DeclarationNames.getCXXOperatorName(OO_Call)))
    if (functionOf(candidate.declaration)) held.front().overloads.push_back(candidate);
  return held;
}

SymbolicValue Lowering::callEach(Call& call, const std::vector<Callable>& callables) {
  if (callables.size() == 1) return dispatch(call, callables.front());
  Cell* merged = memory_.local({Kind::Deduced}, "", kNoOrigin);
  forEachCallable(callables, [&](const Callable& callable) {
    memory_.store(merged, dispatch(call, callable), kNoOrigin);
  });
  return SymbolicValue::place(merged);
}

SymbolicValue Lowering::evaluateOperatorCall(const CXXOperatorCallExpr* expression) {
  const OverloadedOperatorKind kind = expression->getOperator();
  const llvm::ArrayRef<const Expr*> operands{expression->getArgs(), expression->getNumArgs()};
  const FunctionDecl* function = expression->getDirectCallee();
  const bool isOwn = function && function->isUserProvided() &&
                     !unit_.origins.isThirdParty(function->getLocation());
  const bool isCall = kind == OO_Call || (kind == OO_Subscript && operands.size() > 2);
  if (isCall || (isOwn && function->hasBody()) || isModel(function)) {
    if (!function) return evaluateCall(expression, operands[0], operands.drop_front());
    const bool isMethod = isa<CXXMethodDecl>(function);
    Call call{expression,
              "",
              isMethod ? objectOf(operands[0], false) : nullptr,
              {},
              typeOf(expression->getType())};
    call.arguments = argumentsOf(operands.drop_front(isMethod));
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    if (method && method->isVirtual()) return callEach(call, overridesOf(method, call.object));
    // `std::function` and its kin call what they were given.
    if (method && kind == OO_Call && !isOwn && !isModel(method) &&
        !method->getParent()->isLambda() && !call.object->callables.empty())
      return callEach(call, callablesOf(SymbolicValue::place(std::exchange(call.object, nullptr))));
    Callable callable{.overloads = {{function}}};
    if (call.object && !call.object->callables.empty())
      callable.closure = call.object->callables.back().closure;
    return dispatch(call, callable);
  }
  // Containers, iterators and smart pointers mean by an operator what the built-in types do.
  if (kind == OO_Subscript && operands.size() == 2) {
    const SymbolicValue base = evaluate(operands[0]);
    const SymbolicValue item = subscript(base, evaluate(operands[1]), originOf(expression));
    if (item.is(SymbolicValue::Kind::Place) && item.cell->type.isOpen())
      item.cell->type = typeOf(expression->getType());
    return item;
  }
  if (kind == OO_Arrow) return memory_.pointerOf(evaluate(operands[0]));
  const bool steps = kind == OO_PlusPlus || kind == OO_MinusMinus;
  if (steps || (operands.size() == 1 && kind != OO_Coawait))
    return evaluateUnary(UnaryOperator::getOverloadedOpcode(kind, operands.size() == 2),
                         operands[0], expression);
  if (!expression->isInfixBinaryOp() || kind == OO_ArrowStar) return evaluateOther(expression);
  return evaluateBinary(BinaryOperator::getOverloadedOpcode(kind), operands[0], operands[1],
                        expression);
}

SymbolicValue Lowering::callDescribed(const LibraryFunction& entry, const FunctionDecl* function,
                                      Call& call) {
  // An entry that only states a condition does not say that the outputs stay as they were.
  const bool isSilentOnWrites = !entry.returns && !entry.known.size && entry.assigns.empty() &&
                                entry.known.allocates.empty() && !entry.known.launches;
  if (function && isSilentOnWrites && !entry.asserts &&
      !llvm::StringRef(entry.known.ensures).contains('$'))
    for (const auto [argument, parameter] : llvm::zip(call.arguments, function->parameters()))
      letWrite(argument.symbolic, parameter);
  const GuardId before = builder_.guard();
  const SymbolicValue result = callKnown(entry, call);
  stops_ += isSilentOnWrites && builder_.guard() != before &&
            !llvm::StringRef(entry.known.ensures).contains("$result");
  return result;
}

SymbolicValue Lowering::dispatch(Call& call, const Callable& callable) {
  if (!builder_.reachable()) return {};
  const Member chosen = choose(callable, call);
  const auto* function = cast_or_null<FunctionDecl>(chosen.declaration);
  if (function) call.name = qualifiedNameOf(function);
  const bool isOwn =
      function && function->hasBody() && !unit_.origins.isThirdParty(function->getLocation());
  if (function && call.result.isOpen() && !function->isTemplated())
    call.result = types_.typeOf(function->getReturnType(), chosen.bindings);
  if (callable.object) call.object = callable.object;
  call.isAccountedFor = callable.isOpaque;
  if (callable.isOpaque) return callUnknown(call, function);
  if (launchThroughApi(call) || (!isOwn && launchGraphNode(call))) return {};
  if (const std::optional<SymbolicValue> event = isOwn ? std::nullopt : launchOverRange(call))
    return *event;
  if (!isOwn && !isModel(function))
    if (const std::optional<SymbolicValue> result = callIntrinsic(call, callable)) return *result;
  if (const LibraryFunction* known =
          isModel(function) ? nullptr : unit_.library.find(call.name, usageOf(call))) {
    const bool isGuess = known->isGuess || !("::" + call.name).ends_with(known->known.name);
    const bool isRefuted = isOwn || (known->known.size && !isResource(*known->known.size) &&
                                     function && function->getReturnType()->isVoidType());
    if (!isGuess || !isRefuted) return callDescribed(*known, function, call);
  }
  if (isOwn)
    if (const std::optional<SymbolicValue> result = callRecursively(chosen, callable, call))
      return *result;
  if (!function || !canExpand(function, call)) return callUnknown(call, function);
  if (isExhausted(function, callable, call)) return {};
  if (const std::optional<SymbolicValue> entry = lookUpConfiguration(function, call)) return *entry;
  Frame& frame = openFrame(chosen, callable, call);
  bindParameters(frame, call);
  return executeFrame(frame);
}

}  // namespace widthlint
