#include "checks/repair/Syntax.h"

#include "checks/frontend/clang/Unit.h"

namespace widthlint::repair {

using namespace clang;

namespace {

/// The name of a function, also behind an `auto` variable that holds it.
const Expr* calleeNameOf(const Expr* callee) {
  callee = bare(callee);
  if (const auto* unary = dyn_cast<UnaryOperator>(callee)) return calleeNameOf(unary->getSubExpr());
  const auto* reference = dyn_cast<DeclRefExpr>(callee);
  const auto* variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  if (!isDeduced(variable) || !variable->isLocalVarDecl() ||
      variable->getInit()->getBeginLoc() == callee->getBeginLoc())
    return callee;
  const Expr* held = bare(variable->getInit());
  return isa<DeclRefExpr, OverloadExpr, UnaryOperator>(held) ? calleeNameOf(held) : callee;
}

bool onlyComputes(const Expr* expression) {
  expression = bare(expression);
  const std::optional<Operation> operation = asOperation(expression);
  const bool isPlain =
      operation ? BinaryOperator::isAdditiveOp(operation->kind) ||
                      BinaryOperator::isMultiplicativeOp(operation->kind) ||
                      BinaryOperator::isComparisonOp(operation->kind)
                : isa<ConditionalOperator, IntegerLiteral>(expression) ||
                      (isa<DeclRefExpr>(expression) && isa<ParmVarDecl>(declarationOf(expression)));
  return isPlain && llvm::all_of(operandsOf(expression), onlyComputes);
}

/// Whether the pack's values only go into calls. Their addresses would show their sizes.
bool passesOn(const FunctionDecl* pattern) {
  bool takesAddresses = false;
  forEachStatement(pattern->getBody(), [&](const Stmt* statement) {
    const auto* pack = dyn_cast<PackExpansionExpr>(statement);
    takesAddresses |= isa<CXXFoldExpr>(statement) ||
                      (pack && !isa<DeclRefExpr>(bare(pack->getPattern())) &&
                       !(asInvocation(bare(pack->getPattern())) &&
                         asInvocation(bare(pack->getPattern()))->name == "forward"));
  });
  return !takesAddresses;
}

/// `launch(kernel, configuration, a, b)` is a call of the kernel, if a pack takes its arguments.
void seeThroughWrapper(Invocation& call) {
  const FunctionDecl* pattern = call.callee ? patternOf(call.callee) : nullptr;
  if (!pattern || pattern->param_empty() || !pattern->parameters().back()->isParameterPack() ||
      call.arguments.size() < pattern->getNumParams())
    return;
  const size_t fixed = pattern->getNumParams() - 1;
  for (const Expr* argument : call.arguments.take_front(fixed)) {
    const Expr* name = calleeNameOf(argument);
    const auto* target = dyn_cast_or_null<FunctionDecl>(declarationOf(name));
    if (!target || isa<CallExpr>(name) || target->getNumParams() != call.arguments.size() - fixed ||
        !passesOn(pattern->getDefinition() ? pattern->getDefinition() : pattern))
      continue;
    const auto* reference = dyn_cast<DeclRefExpr>(name);
    call = {target, call.arguments.drop_front(fixed),
            reference ? reference->template_arguments() : llvm::ArrayRef<TemplateArgumentLoc>(),
            target->getNameAsString()};
    return;
  }
}

}  // namespace

const Expr* bare(const Expr* expression) {
  for (const Expr* last = nullptr; last != expression;) {
    last = expression;
    expression = expression->IgnoreImplicit()->IgnoreParens();
  }
  return expression;
}

bool bindsTightly(const Expr* expression) {
  expression = expression->IgnoreImplicit();
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(expression);
  return !isa<BinaryOperator, AbstractConditionalOperator>(expression) &&
         !(overloaded && overloaded->isInfixBinaryOp());
}

bool isPointer(const Expr* expression) {
  expression = bare(expression);
  const QualType type = expression->getType();
  if (type.isNull() || type->isPointerType() || type->isArrayType()) return !type.isNull();
  if (!type->isDependentType()) return false;
  if (const std::optional<Operation> operation = asOperation(expression))
    return BinaryOperator::isAdditiveOp(operation->kind) &&
           isPointer(operation->left) != isPointer(operation->right);
  const auto* unary = dyn_cast<UnaryOperator>(expression);
  const auto* named = isa<DeclRefExpr>(expression) ? declarationOf(expression) : nullptr;
  return (unary && unary->getOpcode() == UO_AddrOf) ||
         (isDeduced(named) &&
          cast<VarDecl>(named)->getInit()->getEndLoc() < expression->getBeginLoc() &&
          isPointer(cast<VarDecl>(named)->getInit()));
}

std::optional<Operation> asOperation(const Expr* expression) {
  if (const auto* builtIn = dyn_cast<BinaryOperator>(expression))
    return Operation{builtIn->getOpcode(), builtIn->getLHS(), builtIn->getRHS()};
  const auto* open = dyn_cast<CXXOperatorCallExpr>(expression);
  if (!open || open->getDirectCallee() || !open->isInfixBinaryOp() ||
      llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, open->getOperator()))
    return std::nullopt;
  return Operation{BinaryOperator::getOverloadedOpcode(open->getOperator()), open->getArg(0),
                   open->getArg(1)};
}

bool isSumOrProduct(BinaryOperatorKind kind) {
  return kind == BO_Add || kind == BO_Sub || kind == BO_Mul || kind == BO_Shl;
}

llvm::SmallVector<const Expr*, 4> operandsOf(const Expr* expression) {
  if (const std::optional<Operation> operation = asOperation(expression))
    return {operation->left, operation->right};
  llvm::SmallVector<const Expr*, 4> operands;
  if (isa<LambdaExpr, PseudoObjectExpr, SubstNonTypeTemplateParmExpr>(expression)) return operands;
  for (const Stmt* child : expression->children())
    if (const auto* operand = dyn_cast_or_null<Expr>(child)) operands.push_back(operand);
  return operands;
}

void forEachStatement(const Stmt* root, llvm::function_ref<void(const Stmt*)> visit) {
  if (!root) return;
  if (const auto* region = dyn_cast<CapturedStmt>(root))
    return forEachStatement(region->getCapturedStmt(), visit);
  for (const Stmt* child : root->children()) forEachStatement(child, visit);
  visit(root);
}

const ValueDecl* declarationOf(const Expr* expression) {
  expression = bare(expression);
  if (const auto* reference = dyn_cast<DeclRefExpr>(expression)) return reference->getDecl();
  if (const auto* member = dyn_cast<MemberExpr>(expression)) return member->getMemberDecl();
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(expression))
    return declarationOf(element->getLHS());
  if (const auto* overloads = dyn_cast<OverloadExpr>(expression))
    return overloads->getNumDecls() == 1 ? overloads->decls_begin()->getAsFunction() : nullptr;
  const auto* call = dyn_cast<CallExpr>(expression);
  return call && !asOperation(call) ? declarationOf(calleeNameOf(call->getCallee())) : nullptr;
}

bool isDeduced(const ValueDecl* declaration) {
  const auto* variable = dyn_cast_or_null<VarDecl>(declaration);
  return variable && !isa<ParmVarDecl>(variable) && variable->getInit() &&
         variable->getTypeSourceInfo() &&
         variable->getTypeSourceInfo()->getType()->getContainedAutoType();
}

QualType valueTypeOf(const ValueDecl* declaration) {
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  return declaration->getASTContext().getBaseElementType(
      (function ? function->getReturnType() : declaration->getType()).getNonReferenceType());
}

std::optional<IntType> integerType(QualType type, const ASTContext& context) {
  if (type.isNull() || type->isDependentType() || !type->isIntegerType()) return std::nullopt;
  return IntType{static_cast<uint8_t>(std::min(context.getIntWidth(type), 128U)),
                 type->isSignedIntegerOrEnumerationType()};
}

std::optional<Int> constantOf(const Expr* expression, const ASTContext& context) {
  Expr::EvalResult result;
  if (expression->isValueDependent() || !integerType(expression->getType(), context) ||
      !expression->EvaluateAsInt(result, context) || result.Val.getInt().getBitWidth() > 64)
    return std::nullopt;
  const llvm::APSInt& value = result.Val.getInt();
  return value.isSigned() ? Int{value.getSExtValue()} : Int{value.getZExtValue()};
}

std::optional<Invocation> asInvocation(const Expr* expression) {
  if (const auto* made = dyn_cast<CXXConstructExpr>(expression))
    return Invocation{made->getConstructor(),
                      {made->getArgs(), made->getNumArgs()},
                      {},
                      made->getConstructor()->getParent()->getNameAsString()};
  Invocation invocation;
  const Expr* name = nullptr;
  const auto* broken = dyn_cast<RecoveryExpr>(expression);
  if (const auto* call = dyn_cast<CallExpr>(expression); call && !asOperation(call)) {
    invocation.arguments = {call->getArgs(), call->getNumArgs()};
    name = calleeNameOf(call->getCallee());
  } else if (broken && !broken->subExpressions().empty() &&
             broken->subExpressions().front()->getBeginLoc() == broken->getBeginLoc()) {
    // A call of something undeclared, or with arguments whose types are not known.
    invocation.arguments = broken->subExpressions().drop_front();
    name = calleeNameOf(broken->subExpressions().front());
    if (!isa<OverloadExpr>(name) &&
        !isa_and_nonnull<FunctionDecl>(isa<DeclRefExpr>(name) ? declarationOf(name) : nullptr))
      return std::nullopt;
  } else {
    return std::nullopt;
  }
  invocation.callee =
      isa<CallExpr>(name) ? nullptr : dyn_cast_or_null<FunctionDecl>(declarationOf(name));
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(invocation.callee);
  if (isa<CXXOperatorCallExpr>(expression) && method && !method->isExplicitObjectMemberFunction())
    invocation.arguments = invocation.arguments.drop_front();
  if (const auto* overloads = dyn_cast<OverloadExpr>(name)) {
    invocation.templateArguments = overloads->template_arguments();
    invocation.name = overloads->getName().getAsString();
  } else if (const auto* reference = dyn_cast<DeclRefExpr>(name)) {
    invocation.templateArguments = reference->template_arguments();
    invocation.name = reference->getNameInfo().getAsString();
  } else if (const auto* undeclared = dyn_cast<DependentScopeDeclRefExpr>(name)) {
    invocation.templateArguments = undeclared->template_arguments();
    invocation.name = undeclared->getDeclName().getAsString();
  } else if (const auto* member = dyn_cast<MemberExpr>(name)) {
    invocation.templateArguments = member->template_arguments();
    invocation.name = "." + member->getMemberNameInfo().getAsString();
  }
  seeThroughWrapper(invocation);
  return invocation;
}

bool isSelection(const Expr* call) {
  const std::optional<Invocation> invocation = asInvocation(call);
  if (!invocation || invocation->arguments.size() < 2 ||
      !llvm::is_contained({"min", "max", "clamp"}, invocation->name))
    return false;
  return !invocation->callee || AstOrigins(invocation->callee->getASTContext())
                                    .isThirdParty(invocation->callee->getLocation());
}

bool isArithmeticTemplate(const FunctionDecl* function) {
  if (!function || isa<CXXMethodDecl>(function)) return false;
  function = patternOf(function);
  const auto* body = dyn_cast_or_null<CompoundStmt>(function->getBody());
  const auto* exit = body && body->size() == 1 ? dyn_cast<ReturnStmt>(body->body_back()) : nullptr;
  const auto isOpen = [](QualType type) {
    return type.getNonReferenceType()->isTemplateTypeParmType() || type->getContainedAutoType();
  };
  return function->getDescribedFunctionTemplate() && exit && exit->getRetValue() &&
         isOpen(function->getDeclaredReturnType()) &&
         llvm::all_of(function->parameters(),
                      [&](const ParmVarDecl* each) { return isOpen(each->getType()); }) &&
         onlyComputes(exit->getRetValue());
}

bool followsArguments(const Expr* call) {
  const std::optional<Invocation> invocation = asInvocation(call);
  return invocation && invocation->templateArguments.empty() &&
         (isSelection(call) || isArithmeticTemplate(invocation->callee));
}

bool scrambles(const Expr* expression, const ASTContext& context) {
  // Index arithmetic shifts by a tile's bits and multiplies by sizes, which are smaller than these.
  constexpr Int kLongShift = 16;
  constexpr Int kLargeConstant = powerOfTwo(24);
  const std::optional<Operation> operation = asOperation(bare(expression));
  if (!operation) return false;
  const BinaryOperatorKind kind = BinaryOperator::isCompoundAssignmentOp(operation->kind)
                                      ? BinaryOperator::getOpForCompoundAssignment(operation->kind)
                                      : operation->kind;
  if (kind == BO_Xor) return true;
  if (kind == BO_Shl) return constantOf(bare(operation->right), context).value_or(0) >= kLongShift;
  return isSumOrProduct(kind) &&
         llvm::any_of(std::array{operation->left, operation->right}, [&](const Expr* operand) {
           const Int value = constantOf(bare(operand), context).value_or(0);
           return value >= kLargeConstant || value <= -kLargeConstant;
         });
}

}  // namespace widthlint::repair
