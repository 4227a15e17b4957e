#include "checks/repair/Widths.h"

namespace widthlint::repair {

using namespace clang;

bool Widths::change(const ValueDecl* declaration, Width width) {
  deduced_.clear();
  if (isa<FieldDecl>(declaration)) fields_.try_emplace(declaration->getName(), width);
  return declarations_.try_emplace(source_.macros.tokenIdOf(declaration), width).second;
}

bool Widths::change(const Expr* expression, Width width) {
  deduced_.clear();
  const auto [entry, isNew] =
      expressions_.try_emplace(source_.macros.placeOf(expression->IgnoreImplicit()), width);
  const bool changes = std::exchange(entry->second, width) != width || isNew;
  changeCount_ += changes;
  return changes;
}

bool Widths::changes(const ValueDecl* declaration) const {
  return declaration && declarations_.contains(source_.macros.tokenIdOf(declaration));
}

std::optional<Width> Widths::castOf(const Expr* expression) const {
  const auto known = expressions_.find(source_.macros.placeOf(expression->IgnoreImplicit()));
  return known == expressions_.end() ? std::nullopt : std::optional(known->second);
}

Width Widths::ofType(QualType type) const {
  const std::optional<IntType> integer = integerType(type, source_.context);
  if (!integer || !integer->isWide()) return Width::Narrow;
  return integer->isSigned ? Width::Signed : Width::Unsigned;
}

Width Widths::after(const ValueDecl* declaration) const {
  if (const auto known = declarations_.find(source_.macros.tokenIdOf(declaration));
      known != declarations_.end())
    return known->second;
  if (!isDeduced(declaration)) return Width::Narrow;
  if (!deduced_.try_emplace(declaration, Width::Narrow).second) return deduced_[declaration];
  const Expr* initializer = cast<VarDecl>(declaration)->getInit();
  const Width width = grows(initializer) ? after(initializer) : Width::Narrow;
  return deduced_[declaration] = width;
}

Width Widths::of(const Expr* expression, bool patched) const {
  expression = expression->IgnoreImplicit();
  const QualType type = expression->getType();
  // No other value takes its type from an integer.
  if (type.isNull() || !(type->isIntegerType() || type->isDependentType() || type->isArrayType()))
    return Width::Narrow;
  if (const std::optional<Width> cast = patched ? castOf(expression) : std::nullopt) return *cast;
  if (const auto* enclosed = dyn_cast<ParenExpr>(expression))
    return of(enclosed->getSubExpr(), patched);
  if (type->isPointerType()) return Width::Narrow;
  Width width = ofType(type);
  const auto join = [&](const Expr* operand) { width = std::max(width, of(operand, patched)); };
  if (const std::optional<Operation> operation = asOperation(expression)) {
    const auto [kind, left, right] = *operation;
    if (BinaryOperator::isComparisonOp(kind) || BinaryOperator::isLogicalOp(kind) ||
        isPointer(left) || isPointer(right))
      return width;
    if (kind != BO_Comma) join(left);
    if (!BinaryOperator::isShiftOp(kind) && !BinaryOperator::isAssignmentOp(kind)) join(right);
  } else if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
    if (!llvm::is_contained({UO_LNot, UO_AddrOf, UO_Deref}, unary->getOpcode()))
      join(unary->getSubExpr());
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) {
    join(choice->getTrueExpr());
    join(choice->getFalseExpr());
  } else if (followsArguments(expression)) {
    llvm::for_each(asInvocation(expression)->arguments, join);
  } else if (const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(expression)) {
    if (patched) return fields_.lookup(member->getMember().getAsString());
  } else if (const ValueDecl* declaration = declarationOf(expression); declaration && patched) {
    width = std::max(width, after(declaration));
  }
  return width;
}

}  // namespace widthlint::repair
