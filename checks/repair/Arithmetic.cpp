#include "checks/repair/Arithmetic.h"

#include "checks/repair/Casts.h"
#include "checks/repair/Operands.h"

namespace widthlint::repair {

using namespace clang;

namespace {

using Operands = llvm::ArrayRef<const Expr*>;

/// What an operation makes of whole numbers.
enum class Reads { Order, Equality, Quotient, Remainder };

bool divides(Reads reads) { return reads == Reads::Quotient || reads == Reads::Remainder; }

void keepNarrow(Operands operands, Plan& plan) {
  for (const Expr* operand : operands) plan.keepNarrow(operand);
}

bool isSmallConstant(const Expr* expression, const Plan& plan) {
  constexpr Int kLargest = 1 << 16;  // A tile, a margin or a count of threads; no seed or mask.
  const std::optional<Int> value = constantOf(bare(expression), plan.source.context);
  return value && *value >= 0 && *value <= kLargest;
}

Negative worstOf(Operands operands, Plan& plan) {
  Negative worst = Negative::Never;
  for (const Expr* operand : operands) worst = std::max(worst, plan.signs.held(operand));
  return worst;
}

Width widestOf(Operands operands, const Plan& plan) {
  Width widest = Width::Narrow;
  for (const Expr* operand : operands) widest = std::max(widest, plan.widths.after(operand));
  return widest;
}

/// Makes the operation signed or unsigned, by casts of the operands that have grown.
void computeIn(Width width, Operands operands, Plan& plan) {
  for (const Expr* operand : operands)
    if (widestOf(operands, plan) != width && plan.widths.grows(operand) &&
        plan.widths.after(operand) != width)
      plan.adaptSign(operand, width);
}

/// The operation was unsigned, so it took a negative operand for a huge one.
void keepUnsigned(const Expr* parent, Operands operands, Reads reads, Purpose purpose, Plan& plan) {
  const Negative worst = worstOf(operands, plan);
  if (worst == Negative::Never) return;
  const auto* grown = llvm::find_if(operands, [&](const Expr* each) {
    return plan.widths.grows(each) && plan.signs.of(each) >= Negative::ByInput;
  });
  const Expr* other = grown == operands.begin() ? operands.back() : operands.front();
  const bool mayBeHuge = grown != operands.end();
  const bool meetsHuge = mayBeHuge && !isSmallConstant(other, plan) &&
                         (reads == Reads::Equality || plan.signs.of(other) == Negative::ByDesign);
  if (reads == Reads::Equality && !meetsHuge) return;
  // A huge quotient is no address, but a remainder may be one.
  const bool isInAddress = purpose.isIndex && (purpose.isAddress || plan.source.isIndex(parent));
  const Negative tolerated = !purpose.isIndex ? Negative::ByFactor
                             : isInAddress && (reads == Reads::Quotient || plan.isStep(parent))
                                 ? Negative::ByDesign
                                 : Negative::BySum;
  if (reads == Reads::Order && meetsHuge && !constantOf(bare(other), plan.source.context))
    makeExact(other, {}, plan);
  else if (divides(reads) ? worst > tolerated : meetsHuge)
    return keepNarrow(operands, plan);
  computeIn(Width::Unsigned, operands, plan);
}

/// The operation was signed, and an operand that was unsigned has grown.
void keepSigned(const Expr* grown, const Expr* other, Reads reads, Purpose purpose, Plan& plan) {
  const Negative own = plan.signs.of(grown);
  const Negative others = plan.signs.held(other);
  const bool orders = reads == Reads::Order;
  if (orders && own == Negative::Never && others == Negative::Never &&
      plan.widths.before(other) == Width::Narrow)
    return;
  const bool isTakenForPositive =
      own <= Negative::ByFactor || (divides(reads) && purpose.isIndex && own < Negative::ByDesign);
  // Against a bound that is never negative, an unsigned test is exact for any value.
  const bool staysUnsigned =
      orders && own != Negative::Never &&
      (others == Negative::Never || (!isTakenForPositive && others != Negative::ByDesign));
  if (staysUnsigned || isTakenForPositive)
    computeIn(staysUnsigned ? Width::Unsigned : Width::Signed, {grown, other}, plan);
  else
    plan.keepNarrow(grown);
}

/// `type` is that in which the operation was done.
void adaptWholeRead(const Expr* parent, Operands operands, QualType type, Reads reads,
                    Purpose purpose, Plan& plan) {
  const std::optional<IntType> common = integerType(type, plan.source.context);
  if (type->isDependentType()) {
    const bool reliesOnSign = llvm::any_of(operands, [&](const Expr* each) {
      return plan.widths.grows(each) && plan.signs.of(each) == Negative::ByDesign;
    });
    if (reliesOnSign)
      plan.patch.markUnsafe("the sign in " + plan.quote(parent) +
                            " depends on a type that is open");
  } else if (!common) {
    for (const Expr* operand : operands) adaptConversion(operand, type, {}, plan);
  } else if (common->isWide() && reads == Reads::Order && !purpose.isIndex &&
             !plan.isSink(parent)) {
    // A wrapped value is less than a 64-bit one that is large enough, and a negative one is not.
    for (const Expr* operand : operands) adaptConversion(operand, type, {}, plan);
    if (common->isSigned) computeIn(Width::Signed, operands, plan);
  } else if (!common->isSigned) {
    const bool wasNarrow =
        common->isNarrow() || llvm::any_of(operands, [&](const Expr* each) {
          return plan.widths.grows(each) && plan.source.typeOf(bare(each)) == kUInt32;
        });
    if (wasNarrow) keepUnsigned(parent, operands, reads, purpose, plan);
  } else {
    for (const Expr* operand : operands)
      if (const auto own = plan.source.typeOf(bare(operand));
          own && !own->isSigned && plan.widths.grows(operand))
        keepSigned(operand, operand == operands.front() ? operands.back() : operands.front(), reads,
                   purpose, plan);
  }
}

/// Whether arithmetic that is no part of an address gives the same number in 64 bits.
bool staysExact(const Expr* expression, Operands operands, IntType type, Purpose purpose,
                Plan& plan) {
  if (scrambles(expression, plan.source.context)) return false;
  const std::optional<Operation> operation = asOperation(expression);
  if (purpose.isTruncated || isa<ConditionalOperator>(expression)) return true;
  if (!operation) return type.isSigned;
  if (BinaryOperator::isBitwiseOp(operation->kind))
    return type.isSigned || plan.signs.of(expression) == Negative::Never;
  const auto isSmall = [&](const Expr* operand) { return isSmallConstant(operand, plan); };
  const bool adds = BinaryOperator::isAdditiveOp(operation->kind);
  if (adds && (type.isSigned || llvm::any_of(operands, isSmall))) return true;
  // `i * 4 + k < n` bounds an index, though the analysis may not have taken it for a bounds test.
  return purpose.isCompared && operation->kind != BO_Shl &&
         (adds || llvm::any_of(operands, isSmall)) && llvm::all_of(operands, [&](const Expr* each) {
           return isSmall(each) || plan.widths.grows(each) ||
                  plan.source.isIndex(declarationOf(each));
         });
}

/// The low bits of the result need only those of the operands.
void adaptModular(const Expr* expression, Operands operands, Purpose purpose, Plan& plan) {
  const QualType type = expression->getType();
  const std::optional<IntType> integer = integerType(type, plan.source.context);
  if (type->isDependentType()) {
    if (!purpose.isIndex && !plan.isSink(expression)) keepNarrow(operands, plan);
    return;
  }
  if (!integer || integer->isWide()) {
    for (const Expr* operand : operands) adaptConversion(operand, type, purpose, plan);
    // The type of what was already wide must not change.
    if (integer && integer->isSigned) computeIn(Width::Signed, operands, plan);
    return;
  }
  const bool isExact = staysExact(expression, operands, *integer, purpose, plan);
  if (!purpose.isIndex && !isExact) return keepNarrow(operands, plan);
  plan.mixedSigns += llvm::any_of(operands, [&](const Expr* each) {
    return plan.widths.after(each) == Width::Signed && widestOf(operands, plan) == Width::Unsigned;
  });
  // Where the result is truncated again, the wraps cancel as they did before.
  if (purpose.isTruncated && !plan.isStep(expression)) return;
  const std::optional<Operation> operation = asOperation(expression);
  const bool masks = operation && BinaryOperator::isBitwiseOp(operation->kind);
  for (const Expr* operand : operands)
    if (!masks || isa<UnaryOperator>(bare(operand)) ||
        (operation->kind == BO_And && plan.isStep(expression)))
      makeExact(operand,
                {.isUnsigned = (!integer->isSigned || purpose.passesUnsigned) &&
                               !purpose.endsSigned && purpose.isIndex,
                 .isDifference = operation && operation->kind == BO_Sub && purpose.isIndex,
                 .isMask = masks,
                 .isFactor = operation && (operation->kind == BO_Mul || operation->kind == BO_Shl)},
                plan);
}

}  // namespace

void adaptArithmetic(const Expr* expression, Purpose purpose, Plan& plan) {
  if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) {
    const std::array arms{choice->getTrueExpr(), choice->getFalseExpr()};
    if (plan.widths.grows(arms[0]) || plan.widths.grows(arms[1]))
      adaptModular(expression, {arms[0], arms[1]}, purpose, plan);
    return;
  }
  if (const auto* unary = dyn_cast<UnaryOperator>(expression)) {
    if (unary->getOpcode() != UO_LNot) adaptModular(unary, {unary->getSubExpr()}, purpose, plan);
    return;
  }
  const auto [kind, left, right] = *asOperation(expression);
  const QualType common = expression->isTypeDependent() ? expression->getType() : left->getType();
  if (bare(left)->getType()->isArrayType() || bare(right)->getType()->isArrayType())
    keepNarrow({isPointer(left) ? left : right}, plan);
  if (BinaryOperator::isLogicalOp(kind) || kind == BO_Comma || isPointer(left) || isPointer(right))
    return;
  if (BinaryOperator::isShiftOp(kind) && !plan.widths.grows(left)) return;
  if (BinaryOperator::isComparisonOp(kind))
    adaptWholeRead(expression, {left, right}, common,
                   BinaryOperator::isEqualityOp(kind) ? Reads::Equality : Reads::Order, purpose,
                   plan);
  else if (kind == BO_Div || kind == BO_Rem)
    adaptWholeRead(expression, {left, right}, common,
                   kind == BO_Div ? Reads::Quotient : Reads::Remainder, purpose, plan);
  else if (kind == BO_Shr)
    adaptWholeRead(expression, {left}, common, Reads::Quotient, purpose, plan);
  else if (kind == BO_Shl)
    adaptModular(expression, {left}, purpose, plan);
  else
    adaptModular(expression, {left, right}, purpose, plan);
  if (plan.isSink(expression) && !plan.widths.grows(left) && !plan.widths.grows(right))
    plan.patch.refuse("the test " + plan.quote(expression) + " relies on 32-bit wrapping");
}

void adaptSelection(const Expr* call, Operands arguments, Purpose purpose, Plan& plan) {
  const QualType type = call->getType();
  const bool selects = isSelection(call);
  if (!type->isDependentType() && !type->isIntegerType()) return keepNarrow(arguments, plan);
  if (!selects && !purpose.isIndex && plan.source.typeOf(call) != kInt32)
    return keepNarrow(arguments, plan);
  // The result is one of the arguments, so a huge one must stay what it was.
  if (plan.source.typeOf(call) == kUInt32 && !purpose.isIndex &&
      worstOf(arguments, plan) > Negative::ByFactor)
    return keepNarrow(arguments, plan);
  adaptWholeRead(call, arguments, type, selects ? Reads::Order : Reads::Quotient, purpose, plan);
  if (llvm::none_of(arguments, [&](const Expr* each) { return plan.widths.grows(each); })) return;
  const Width widest = widestOf(arguments, plan);
  for (const Expr* argument : arguments)
    if (plan.widths.after(argument) != widest) plan.adaptSign(argument, widest);
}

void adaptUpdate(const Expr* assignment, const Operation& operation, Purpose purpose, Plan& plan) {
  const auto [update, left, right] = operation;
  const BinaryOperatorKind kind = BinaryOperator::getOpForCompoundAssignment(update);
  const auto* typed = dyn_cast<CompoundAssignOperator>(assignment);
  const QualType common = typed && !assignment->isTypeDependent()
                              ? typed->getComputationResultType()
                              : assignment->getType();
  const bool isSigned = integerType(common, plan.source.context).value_or(kInt32).isSigned;
  const bool isIndex = plan.isStep(assignment) || plan.source.isIndex(assignment);
  bool isExact = !scrambles(assignment, plan.source.context) || plan.isStep(assignment) ||
                 (kind == BO_Add && isIndex);
  if (kind == BO_Mul || kind == BO_Shl) isExact &= isIndex;
  if (kind == BO_Div || kind == BO_Rem || kind == BO_Shr || kind == BO_Or)
    isExact &= (isSigned && plan.widths.after(left) == Width::Signed) ||
               worstOf({left, right}, plan) <= (isIndex ? Negative::BySum : Negative::ByFactor);
  // A variable that goes on to serve as a seed wraps on purpose.
  if (kind == BO_Add && !isSigned && !isIndex && !purpose.isIndex)
    isExact &= isSmallConstant(right, plan) || plan.source.isIndex(right) ||
               plan.source.isIndex(declarationOf(right));
  if (!isExact)
    return plan.patch.refuse(plan.quote(assignment) + " may rely on wrapping in 32 bits");
  if (isSumOrProduct(kind) ? kind != BO_Shl : kind == BO_And && isa<UnaryOperator>(bare(right)))
    makeExact(right, {.isUnsigned = plan.source.typeOf(left) == kUInt32, .isMask = kind == BO_And},
              plan);
}

}  // namespace widthlint::repair
