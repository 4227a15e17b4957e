#include "checks/repair/Signs.h"

namespace widthlint::repair {

using namespace clang;

Negative Signs::byType(QualType type) const {
  const std::optional<IntType> integer = integerType(type, source_.context);
  return integer && !integer->isSigned ? Negative::Never : Negative::ByInput;
}

Negative Signs::held(const Expr* expression) {
  const std::optional<IntType> type = source_.typeOf(bare(expression));
  return type && !type->isSigned && !widths_.grows(expression) ? Negative::Never : of(expression);
}

Negative Signs::of(const Expr* expression) {
  expression = bare(expression);
  if (const std::optional<Int> value = constantOf(expression, source_.context)) {
    const bool meansNegative = *value > kInt32.max() && source_.typeOf(expression) == kUInt32;
    return *value < 0 || meansNegative ? Negative::ByDesign : Negative::Never;
  }
  if (const std::optional<Operation> operation = asOperation(expression))
    return ofOperation(expression, *operation);
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
    if (unary->getOpcode() == UO_Minus || unary->getOpcode() == UO_Not) return Negative::ByDesign;
    if (unary->isIncrementDecrementOp() || unary->isArithmeticOp()) return of(unary->getSubExpr());
  }
  if (const auto* choice = dyn_cast<ConditionalOperator>(expression))
    return std::max(of(choice->getTrueExpr()), of(choice->getFalseExpr()));
  if (const auto* written = dyn_cast<ExplicitCastExpr>(expression)) {
    const Expr* operand = bare(written->getSubExprAsWritten());
    const std::optional<IntType> from = source_.typeOf(operand);
    const std::optional<IntType> to = source_.typeOf(written);
    // A cast to fewer than 32 bits extracts them.
    if (from && to && to->bits >= 32) return to->isWide() ? held(operand) : of(operand);
  }
  if (isSelection(expression)) {
    const Invocation call = *asInvocation(expression);
    const Negative first = held(call.arguments[0]);
    const Negative second = held(call.arguments[1]);
    return call.name == "min" ? std::max(first, second) : std::min(first, second);
  }
  const ValueDecl* declaration = declarationOf(expression);
  if (isa_and_nonnull<NonTypeTemplateParmDecl>(declaration)) return Negative::ByFactor;
  const bool isOwn = declaration && !source_.origins.isThirdParty(declaration->getLocation()) &&
                     !valueTypeOf(declaration)->isPointerType();
  return isOwn ? ofDeclaration(declaration) : byType(expression->getType());
}

Negative Signs::ofOperation(const Expr* expression, const Operation& operation) {
  const auto [kind, left, right] = operation;
  const auto asFactor = [&](const Expr* operand) {
    const Negative sign = of(operand);
    return sign == Negative::ByInput ? Negative::ByFactor : sign;
  };
  // The quotient of `a + b - 1` no longer relies on the difference.
  const auto reduced = [&](Negative sign) {
    return byType(expression->getType()) == Negative::Never ? Negative::Never
                                                            : std::min(sign, Negative::BySum);
  };
  switch (kind) {
    case BO_Sub: return Negative::ByDesign;
    case BO_Add: {
      const Negative sign = std::max(of(left), of(right));
      return sign == Negative::ByInput ? Negative::BySum : sign;
    }
    case BO_Or:
    case BO_Xor: return std::max(of(left), of(right));
    case BO_Mul: return std::max(asFactor(left), asFactor(right));
    case BO_Shl: return asFactor(left);
    case BO_And: return std::min(of(left), of(right));
    case BO_Div: return reduced(std::max(of(left), asFactor(right)));
    case BO_Rem:
    case BO_Shr: return reduced(of(left));
    case BO_Comma: return of(right);
    default: return BinaryOperator::isAssignmentOp(kind) ? of(left) : Negative::Never;
  }
}

Negative Signs::ofDefinitions(const ValueDecl* declaration) {
  const Usage& usage = source_.occurrences().usageOf(declaration);
  const QualType type = valueTypeOf(declaration);
  const auto* variable = dyn_cast<VarDecl>(declaration);
  const auto* owner = dyn_cast<FunctionDecl>(declaration->getDeclContext());
  const bool isLocal = variable && variable->isLocalVarDecl();
  const bool isClosed = isLocal || isa<FunctionDecl>(declaration) ||
                        (variable && owner && !owner->isExternallyVisible());
  Negative sign =
      isClosed && !usage.escapes && !usage.definitions.empty() ? Negative::Never : byType(type);
  for (const Definition& definition : usage.definitions) {
    if (definition.kind == BO_Sub) return Negative::ByDesign;
    if (definition.kind == BO_Add && definition.value && of(definition.value) == Negative::ByInput)
      sign = std::max(sign, Negative::BySum);
    if (definition.value && definition.kind != BO_And && definition.kind != BO_Rem)
      sign = std::max(sign, of(definition.value));
  }
  return sign;
}

Negative Signs::ofDeclaration(const ValueDecl* declaration) {
  const TokenId token = source_.macros.tokenIdOf(declaration);
  if (const auto known = known_.find(token); known != known_.end()) return known->second;
  const size_t depth = open_.size();
  const auto [entry, isNew] = open_.try_emplace(token, depth);
  if (!isNew) {
    reentered_ = std::min(reentered_, entry->second);
    return Negative::Never;
  }
  const size_t outer = std::exchange(reentered_, SIZE_MAX);
  // Within a cycle, a result is complete only for the declaration at which the cycle was entered.
  const auto earlier = provisional_.find(token);
  if (earlier != provisional_.end()) reentered_ = 0;
  const Negative sign =
      earlier != provisional_.end() ? earlier->second : ofDefinitions(declaration);
  (reentered_ >= depth ? known_ : provisional_)[token] = sign;
  reentered_ = std::min(outer, reentered_);
  open_.erase(token);
  if (open_.empty()) provisional_.clear();
  return sign;
}

}  // namespace widthlint::repair
