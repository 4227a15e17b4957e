// Which calls are passed over once a function has used its budget. The callee is then cut off, and
// what it may write is forgotten; a call whose guard or result the caller needs is always expanded.

#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"

namespace widthlint {

using namespace clang;

namespace {

/// None for a template argument that is no function.
std::optional<std::string> functionNamedBy(const Expr* argument) {
  argument = argument->IgnoreParenImpCasts();
  if (const auto* address = dyn_cast<UnaryOperator>(argument))
    return functionNamedBy(address->getSubExpr());
  if (const auto* overloads = dyn_cast<OverloadExpr>(argument))
    return overloads->getName().getAsString();
  const auto* reference = dyn_cast<DeclRefExpr>(argument);
  if (!reference || !isa<FunctionDecl>(reference->getDecl())) return std::nullopt;
  return reference->getDecl()->getNameAsString();
}

/// Whether the code itself throws, ends the program, or assigns to an integer that outlives it.
bool showsEffects(const Stmt* statement) {
  if (!statement) return false;
  if (isa<CXXThrowExpr>(statement)) return true;
  if (const auto* call = dyn_cast<CallExpr>(statement))
    if (call->getDirectCallee() && call->getDirectCallee()->isNoReturn()) return true;
  const Expr* target = nullptr;
  if (const auto* binary = dyn_cast<BinaryOperator>(statement); binary && binary->isAssignmentOp())
    target = binary->getLHS();
  if (const auto* unary = dyn_cast<UnaryOperator>(statement);
      unary && unary->isIncrementDecrementOp())
    target = unary->getSubExpr();
  if (const auto* name = dyn_cast_or_null<DeclRefExpr>(target);
      name && name->getType()->isIntegerType()) {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    if (name->refersToEnclosingVariableOrCapture() ||
        (variable && (variable->isFileVarDecl() || variable->getType()->isReferenceType())))
      return true;
  }
  return llvm::any_of(statement->children(), showsEffects);
}

/// Whether `call` is in `statement`, and the function does nothing after it. `isLast` says that of
/// the statement itself, and `breakIsLast` of a `break` in it.
bool endsWith(const Stmt* statement, const Expr* call, bool isLast, bool breakIsLast) {
  if (!statement) return false;
  if (const auto* expression = dyn_cast<Expr>(statement))
    return isLast && expression->IgnoreImplicit()->IgnoreParens() == call;
  if (const auto* exit = dyn_cast<ReturnStmt>(statement))
    return endsWith(exit->getRetValue(), call, true, false);
  if (const auto* label = dyn_cast<SwitchCase>(statement))
    return endsWith(label->getSubStmt(), call, isLast, breakIsLast);
  if (const auto* choice = dyn_cast<SwitchStmt>(statement))
    return endsWith(choice->getBody(), call, isLast, isLast);
  if (const auto* test = dyn_cast<IfStmt>(statement))
    return endsWith(test->getThen(), call, isLast, breakIsLast) ||
           endsWith(test->getElse(), call, isLast, breakIsLast);
  if (const auto* once = dyn_cast<DoStmt>(statement))
    return isa<IntegerLiteral, CXXBoolLiteralExpr>(once->getCond()->IgnoreImplicit()) &&
           endsWith(once->getBody(), call, isLast, isLast);
  const auto* block = dyn_cast<CompoundStmt>(statement);
  if (!block) return false;
  for (const Stmt* part : llvm::reverse(block->body())) {
    if (endsWith(part, call, isLast, breakIsLast)) return true;
    const auto* exit = dyn_cast<ReturnStmt>(part);
    if (!isa<NullStmt>(part))
      isLast = (exit && !exit->getRetValue()) || (isa<BreakStmt>(part) && breakIsLast);
  }
  return false;
}

/// Whether the whole program ends with the call, as it does in each case of a dispatch.
bool endsProgram(const Frame* frame, const Expr* call) {
  for (; frame && frame->function; call = frame->callExpression, frame = frame->caller)
    if (!call || !endsWith(frame->function->getBody(), call, true, false)) return false;
  return true;
}

}  // namespace

std::string Lowering::widthsOf(const FunctionDecl* function, const Callable& callable) {
  std::string widths = widthSignature(function);
  for (const TemplateArgumentLoc& written : callable.templateArguments) {
    const TemplateArgument& argument = written.getArgument();
    if (argument.getKind() == TemplateArgument::Type)
      widths += toString(typeOf(argument.getAsType()).integer);
    else if (argument.getKind() == TemplateArgument::Expression)
      widths += functionNamedBy(argument.getAsExpr()).value_or("");
  }
  return widths;
}

size_t Lowering::contextOf(const FunctionDecl* function, const Callable& callable,
                           const Call& call) {
  const SourceManager& sources = unit_.context.getSourceManager();
  const SourceLocation place =
      call.expression ? call.expression->getBeginLoc() : function->getLocation();
  llvm::hash_code context =
      llvm::hash_combine(frame_->context, sources.getFileLoc(place).getRawEncoding());
  const auto add = [&](const auto& part) { context = llvm::hash_combine(context, part); };
  if (const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs())
    for (const TemplateArgument& argument : arguments->asArray())
      if (argument.getKind() == TemplateArgument::Integral) add(argument.getAsIntegral());
  for (const TemplateArgumentLoc& written : callable.templateArguments)
    add(sources.getSpellingLoc(written.getLocation()).getRawEncoding());
  for (const Argument& argument : call.arguments)
    if (argument.symbolic.is(SymbolicValue::Kind::Integer))
      add(static_cast<int64_t>(builder_.constantOf(argument.symbolic.value).value_or(-1)));
  return context;
}

bool Lowering::isExhausted(const FunctionDecl* function, const Callable& callable,
                           const Call& call) {
  if (!function->getReturnType()->isVoidType()) return false;
  if (isa<CXXConstructorDecl>(function) || isModel(function)) return false;
  Budget::Account& account =
      unit_.budget.accountOf(patternOf(function), widthsOf(function, callable));
  if (unit_.budget.admits(account, contextOf(function, callable, call))) return false;
  // The calls so far may have had constants that kept them from their effects.
  account.hasEffects |= !isKernel(function) && showsEffects(function->getBody());
  if (account.hasEffects && !(account.launches && endsProgram(frame_, call.expression)))
    return false;
  launches_ += account.launches;
  forgetEffects(call, function);
  unit_.cutOff.insert(function);
  return true;
}

}  // namespace widthlint
