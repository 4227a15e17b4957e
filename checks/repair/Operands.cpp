#include "checks/repair/Operands.h"

#include "checks/repair/Casts.h"

namespace widthlint::repair {

using namespace clang;

namespace {

/// A variable, parameter or field of the project that holds one integer.
const ValueDecl* variableIn(const Expr* value, const Source& source) {
  const ValueDecl* declaration = declarationOf(value);
  return isa<DeclRefExpr, MemberExpr>(bare(value)) &&
                 isa_and_nonnull<VarDecl, FieldDecl>(declaration) &&
                 !source.origins.isThirdParty(declaration->getLocation())
             ? declaration
             : nullptr;
}

bool isWideSize(const Expr* value, const Source& source) {
  const std::optional<IntType> type = source.typeOf(bare(value));
  const std::optional<Operation> operation = asOperation(bare(value));
  const bool isReduced = operation && !isSumOrProduct(operation->kind) && operation->kind != BO_Div;
  return type && type->isWide() && !isReduced && !constantOf(value, source.context) &&
         !holdsSeveralValues(value, 32, source);
}

/// It may pass 2^31, and so be negative in an `int`.
bool isUnsignedProduct(const Expr* value, const Source& source) {
  const std::optional<Operation> operation = asOperation(bare(value));
  return operation && source.typeOf(bare(value)) == kUInt32 && isSumOrProduct(operation->kind) &&
         (operation->kind == BO_Mul || isUnsignedProduct(operation->left, source) ||
          isUnsignedProduct(operation->right, source));
}

bool isTruncated(const Expr* value, const Source& source, llvm::DenseSet<TokenId>& seen) {
  if (const auto* written = dyn_cast<ExplicitCastExpr>(bare(value)))
    return isWideSize(written->getSubExprAsWritten(), source) ||
           isTruncated(written->getSubExprAsWritten(), source, seen);
  if (const auto* choice = dyn_cast<ConditionalOperator>(bare(value)))
    return isTruncated(choice->getTrueExpr(), source, seen) ||
           isTruncated(choice->getFalseExpr(), source, seen);
  const ValueDecl* variable = variableIn(value, source);
  const bool isInt = source.typeOf(bare(value)) == kInt32;
  return variable && seen.insert(source.macros.tokenIdOf(variable)).second &&
         llvm::any_of(
             source.occurrences().usageOf(variable).definitions, [&](const Definition& each) {
               return each.kind == BO_Assign && (isWideSize(each.value, source) ||
                                                 (isInt && isUnsignedProduct(each.value, source)) ||
                                                 isTruncated(each.value, source, seen));
             });
}

/// Whether the value is a wide size that some variable or cast on its way has truncated.
bool isTruncatedSize(const Expr* value, const Source& source) {
  llvm::DenseSet<TokenId> seen;
  const std::optional<IntType> type = source.typeOf(bare(value));
  return type && type->bits == 32 && isTruncated(value, source, seen);
}

/// Carries a size in 64 bits from where it was truncated.
void undoTruncation(const Expr* value, Plan& plan) {
  plan.wasGenerous = true;
  if (isa<ExplicitCastExpr>(bare(value)))
    widenConversion(bare(value), plan);
  else if (const auto* choice = dyn_cast<ConditionalOperator>(bare(value)))
    undoTruncation(isTruncatedSize(choice->getTrueExpr(), plan.source) ? choice->getTrueExpr()
                                                                       : choice->getFalseExpr(),
                   plan);
  else
    plan.want(declarationOf(value));
}

void addStep(const Expr* operation, Plan& plan) {
  plan.steps.insert(plan.source.macros.placeOf(operation));
  widenOperation(operation, plan);
}

/// The value is unsigned, and may stand for a negative one.
void undoWrap(const Expr* value, Reading reading, Plan& plan) {
  const std::optional<Operation> operation = asOperation(value);
  const auto* unary = dyn_cast<UnaryOperator>(value);
  if ((operation && isSumOrProduct(operation->kind)) || (unary && unary->isArithmeticOp())) {
    addStep(value, plan);
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(value)) {
    for (const Expr* arm : {choice->getTrueExpr(), choice->getFalseExpr()})
      if (plan.signs.of(arm) != Negative::Never) plan.cast(arm, plan.widthFor(kUInt32));
  } else if (isa<ExplicitCastExpr>(value)) {
    widenConversion(value, plan);
  } else if (operation) {
    llvm::for_each(operandsOf(value), [&](const Expr* part) { makeExact(part, reading, plan); });
  } else {
    plan.want(declarationOf(unary ? unary->getSubExpr() : value));
  }
}

}  // namespace

void makeExact(const Expr* operand, Reading reading, Plan& plan) {
  const Source& source = plan.source;
  const Expr* value = bare(operand);
  const std::optional<IntType> type = source.typeOf(value);
  if (!type || !type->isNarrow() || plan.widths.castOf(operand) == Width::Narrow ||
      plan.widths.castOf(value) == Width::Narrow)
    return;
  // A cast that widens one factor does not mend the factor itself.
  const bool isWide =
      isa<ExplicitCastExpr>(value) || asOperation(value)
          ? plan.widths.after(value) != Width::Narrow
          : declarationOf(value) && plan.widths.after(declarationOf(value)) != Width::Narrow;
  if (isWide || (plan.widths.grows(value) && !plan.widths.castOf(value))) return;
  if (const std::optional<Int> constant = constantOf(value, source.context)) {
    if (!reading.isMask || *constant <= kInt32.max()) return;
    return isa<UnaryOperator>(value) ? addStep(value, plan)
                                     : plan.castNarrow(value, source.context.IntTy);
  }
  if (!type->isSigned && plan.signs.of(value) != Negative::Never) {
    // A signed input that goes to an unsigned parameter or field is most likely a size.
    const bool isLikelySize = isa_and_nonnull<ParmVarDecl, FieldDecl>(variableIn(value, source)) &&
                              plan.signs.of(value) != Negative::ByDesign;
    plan.wasGenerous |= isLikelySize;
    if (!isLikelySize ||
        (plan.choices.isGenerous && !reading.isFactor && plan.signs.of(value) >= Negative::ByInput))
      return undoWrap(value, reading, plan);
  }
  const bool healed = reading.isDifference || (reading.isUnsigned && type->isSigned);
  if (!healed || !isTruncatedSize(value, source)) return;
  // A size that is compared or divided was already wrong once it was truncated.
  const ValueDecl* variable = variableIn(value, source);
  if (variable && source.occurrences().usageOf(variable).isReadWhole) return;
  if (plan.choices.isGenerous)
    undoTruncation(value, plan);
  else if (reading.isUnsigned && !plan.widths.castOf(value) &&
           plan.signs.of(value) < Negative::BySum)
    plan.castNarrow(value, source.context.UnsignedIntTy);
  else
    plan.patch.markUnsafe(plan.quote(value) + " is cut on its way, and the 32-bit sum hid that");
}

void adaptDefinition(const ValueDecl* declaration, const Expr* value, Plan& plan) {
  const Source& source = plan.source;
  const QualType old = valueTypeOf(declaration);
  const std::optional<IntType> to = integerType(old, source.context);
  const std::optional<IntType> from = source.typeOf(bare(value));
  if (declaration->getType()->isReferenceType() && value->isLValue() &&
      !isa<MaterializeTemporaryExpr>(value)) {
    if (!plan.widths.grows(value))
      plan.want(declarationOf(value));
    else if (plan.widths.after(value) != plan.widths.after(declaration))
      plan.patch.refuse("the reference '" + declaration->getNameAsString() + "' would change sign");
    return;
  }
  if (!to || !from || !to->isNarrow() || plan.widths.grows(value)) return;
  const std::optional<Int> constant = constantOf(bare(value), source.context);
  // `int none = 0xffffffff`, and the low half of a key.
  const bool meansTruncation =
      constant ? !plan.isStep(value) && *constant > to->max()
               : from->bits > to->bits && holdsSeveralValues(value, to->bits, source);
  if (meansTruncation && plan.isStep(value))
    return plan.patch.refuse("the other bits of " + plan.quote(value) + " mean something else");
  if (meansTruncation) return plan.castNarrow(value, old);
  if (plan.choices.isGenerous && isTruncatedSize(value, source) &&
      plan.widths.castOf(value) != Width::Narrow)
    return undoTruncation(value, plan);
  if (!to->isSigned && from->isSigned && isTruncatedSize(value, source))
    return plan.castNarrow(value, old);
  makeExact(value, {}, plan);
}

}  // namespace widthlint::repair
