#include "checks/repair/Widths.h"

#include "checks/frontend/clang/Unit.h"

namespace widthlint {

using namespace clang;

const Expr* bare(const Expr* expression) {
  for (const Expr* last = nullptr; last != expression;) {
    last = expression;
    expression = expression->IgnoreImplicit()->IgnoreParens();
  }
  return expression;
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

const ValueDecl* declarationOf(const Expr* expression) {
  expression = bare(expression);
  if (const auto* reference = dyn_cast<DeclRefExpr>(expression)) return reference->getDecl();
  if (const auto* member = dyn_cast<MemberExpr>(expression)) return member->getMemberDecl();
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(expression))
    return declarationOf(element->getBase());
  if (const auto* overloads = dyn_cast<OverloadExpr>(expression))
    return overloads->getNumDecls() == 1 ? overloads->decls_begin()->getAsFunction() : nullptr;
  const auto* call = dyn_cast<CallExpr>(expression);
  return call && !asOperation(call) ? declarationOf(call->getCallee()) : nullptr;
}

bool isSelection(const CallExpr* call) {
  const Expr* callee = bare(call->getCallee());
  std::string name;
  if (const auto* overloads = dyn_cast<OverloadExpr>(callee))
    name = overloads->getName().getAsString();
  if (const auto* reference = dyn_cast<DeclRefExpr>(callee))
    name = reference->getNameInfo().getAsString();
  return call->getNumArgs() > 1 && (name == "min" || name == "max" || name == "clamp");
}

llvm::ArrayRef<TemplateArgumentLoc> writtenTemplateArguments(const CallExpr* call) {
  const Expr* callee = bare(call->getCallee());
  if (const auto* overloads = dyn_cast<OverloadExpr>(callee))
    return overloads->template_arguments();
  const auto* reference = dyn_cast<DeclRefExpr>(callee);
  return reference ? reference->template_arguments() : llvm::ArrayRef<TemplateArgumentLoc>();
}

void forEachStatement(const Stmt* root, llvm::function_ref<void(const Stmt*)> visit) {
  if (!root) return;
  if (const auto* region = dyn_cast<CapturedStmt>(root))
    return forEachStatement(region->getCapturedStmt(), visit);
  for (const Stmt* child : root->children()) forEachStatement(child, visit);
  visit(root);
}

SourceLocation Widths::placeOf(const ValueDecl* declaration) const {
  if (const auto* function = dyn_cast<FunctionDecl>(declaration)) declaration = patternOf(function);
  return context_.getSourceManager().getSpellingLoc(declaration->getLocation());
}

Widths::Place Widths::placeOf(const Expr* expression) const {
  const SourceManager& sources = context_.getSourceManager();
  return {sources.getSpellingLoc(expression->getBeginLoc()),
          sources.getSpellingLoc(expression->getEndLoc())};
}

bool Widths::change(const ValueDecl* declaration, Width width) {
  deduced_.clear();
  if (isa<FieldDecl>(declaration)) fields_.emplace(declaration->getNameAsString(), width);
  return declarations_.emplace(placeOf(declaration), width).second;
}

bool Widths::change(const Expr* expression, Width width) {
  deduced_.clear();
  const auto [entry, isNew] = expressions_.emplace(placeOf(expression), width);
  return std::exchange(entry->second, width) != width || isNew;
}

bool Widths::changes(const ValueDecl* declaration) const {
  return declaration && declarations_.contains(placeOf(declaration));
}

Width Widths::ofType(QualType type) const {
  if (type.isNull() || type->isDependentType() || !type->isIntegerType() ||
      context_.getIntWidth(type) < 64)
    return Width::Narrow;
  return type->isSignedIntegerType() ? Width::Signed : Width::Unsigned;
}

Width Widths::ofDeclaration(const ValueDecl* declaration) const {
  if (changes(declaration)) return declarations_.at(placeOf(declaration));
  const auto* variable = dyn_cast<VarDecl>(declaration);
  if (!variable || !variable->getInit() || !variable->getTypeSourceInfo() ||
      !variable->getTypeSourceInfo()->getType()->getContainedAutoType())
    return Width::Narrow;
  if (!deduced_.try_emplace(variable, Width::Narrow).second) return deduced_[variable];
  const Width width = after(variable->getInit());
  return deduced_[variable] = width;
}

Width Widths::of(const Expr* expression, bool patched) const {
  expression = expression->IgnoreImplicit();
  if (const auto known = expressions_.find(placeOf(expression));
      patched && known != expressions_.end())
    return known->second;
  if (const auto* enclosed = dyn_cast<ParenExpr>(expression))
    return of(enclosed->getSubExpr(), patched);
  Width width = ofType(expression->getType());
  const auto join = [&](const Expr* operand) { width = std::max(width, of(operand, patched)); };
  if (const std::optional<Operation> operation = asOperation(expression)) {
    const BinaryOperatorKind kind = operation->kind;
    if (BinaryOperator::isComparisonOp(kind) || BinaryOperator::isLogicalOp(kind)) return width;
    if (kind != BO_Comma) join(operation->left);
    if (!BinaryOperator::isShiftOp(kind) && !BinaryOperator::isAssignmentOp(kind))
      join(operation->right);
  } else if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
    if (!llvm::is_contained({UO_LNot, UO_AddrOf, UO_Deref}, unary->getOpcode()))
      join(unary->getSubExpr());
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) {
    join(choice->getTrueExpr());
    join(choice->getFalseExpr());
  } else if (const auto* call = dyn_cast<CallExpr>(expression); call && isSelection(call)) {
    if (writtenTemplateArguments(call).empty()) llvm::for_each(call->arguments(), join);
  } else if (const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(expression)) {
    if (const auto known = fields_.find(member->getMember().getAsString());
        patched && known != fields_.end())
      return known->second;
  } else if (const ValueDecl* declaration = declarationOf(expression); declaration && patched) {
    width = std::max(width, ofDeclaration(declaration));
  }
  return width;
}

}  // namespace widthlint
