#include "checks/repair/Uses.h"

#include "checks/repair/Arguments.h"
#include "checks/repair/Arithmetic.h"
#include "checks/repair/Casts.h"
#include "checks/repair/Operands.h"

namespace widthlint::repair {

using namespace clang;

namespace {

class Adapter {
 public:
  explicit Adapter(Plan& plan) : plan_(plan), source_(plan.source), widths_(plan.widths) {}

  void adapt(const Root& root) {
    const Expr* expression = root.expression;
    const ValueDecl* destination = source_.occurrences().destinationOf(expression);
    visit(expression, {});
    if (destination) {
      adaptStore(destination, expression);
    } else if (const auto* assembly = dyn_cast_or_null<AsmStmt>(root.statement)) {
      if (llvm::is_contained(assembly->outputs(), expression)) forbid(expression);
      plan_.keepNarrow(expression);
    } else if (isa_and_nonnull<StmtExpr>(root.statement) ||
               (isa_and_nonnull<SwitchStmt>(root.statement) &&
                source_.typeOf(expression) != kInt32)) {
      plan_.keepNarrow(expression);
    } else if (!root.statement || isa<ReturnStmt>(root.statement)) {
      adaptConversion(expression, expression->getType(), {}, plan_);
    }
  }

 private:
  void forbid(const Expr* object) {
    if (widths_.grows(object) && bare(object)->isGLValue())
      plan_.patch.refuse("the size or the address of " + plan_.quote(bare(object)) + " is used");
  }

  /// An initializer or a returned value.
  void adaptStore(const ValueDecl* destination, const Expr* value) {
    if (widths_.changes(destination) && !isDeduced(destination)) return;
    if (isa<VarDecl>(destination) && !isDeduced(destination)) dropLateCast(value, plan_);
    if (!widths_.grows(value)) return;
    const bool isObject = bare(value)->isGLValue();
    const QualType declared = isa<FunctionDecl>(destination)
                                  ? cast<FunctionDecl>(destination)->getDeclaredReturnType()
                                  : destination->getType();
    if (isDeduced(destination) && !bare(value)->getType()->isArrayType()) {
      if (plan_.choices.isGenerous || source_.isIndex(destination) || declared->isReferenceType()) {
        plan_.wasGenerous = true;
        plan_.touch(source_.occurrences().usageOf(destination));
        return plan_.follow(cast<VarDecl>(destination));
      }
      return plan_.keepNarrow(value);
    }
    if (declared->isReferenceType() && isObject)
      return isa<VarDecl>(destination) && widths_.changes(declarationOf(value))
                 ? plan_.want(destination)
                 : forbid(value);
    if (declared->getContainedAutoType())
      return plan_.isStep(value) ? plan_.want(destination) : plan_.keepNarrow(value);
    adaptConversion(value, valueTypeOf(destination), {.isIndex = source_.isIndex(destination)},
                    plan_);
  }

  Purpose purposeOfStore(const ValueDecl* destination, QualType type) const {
    const std::optional<IntType> integer = integerType(type, source_.context);
    const bool grows = destination && (widths_.changes(destination) || isDeduced(destination));
    return {.isAddress = destination && widths_.changes(destination),
            .isTruncated = !grows && integer && integer->isNarrow() && integer->bits <= 32,
            .endsSigned = integer == kInt32,
            .passesUnsigned = integer == kUInt32};
  }

  Purpose purposeOf(const Expr* operand, const Expr* parent, Purpose outer) const {
    const auto* element = dyn_cast<ArraySubscriptExpr>(parent);
    const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(parent);
    if ((element && operand == element->getRHS()) ||
        (overloaded && overloaded->getOperator() == OO_Subscript))
      return {.isAddress = true};
    if (isa<ExplicitCastExpr>(parent)) {
      if (widths_.after(parent) == Width::Narrow) return purposeOfStore(nullptr, parent->getType());
      return {.isAddress = outer.isAddress, .endsSigned = source_.typeOf(parent) == kInt32};
    }
    if (const auto* choice = dyn_cast<ConditionalOperator>(parent))
      return operand == choice->getCond() ? Purpose() : outer;
    if (const auto* unary = dyn_cast<UnaryOperator>(parent))
      return unary->getOpcode() == UO_Minus ? outer : Purpose();
    const std::optional<Operation> operation = asOperation(parent);
    if (!operation) return {};
    const auto [kind, left, right] = *operation;
    if (BinaryOperator::isRelationalOp(kind)) return {.isCompared = true};
    if (isPointer(left) || isPointer(right)) return {.isAddress = true};
    if (kind == BO_Assign || kind == BO_AddAssign || kind == BO_SubAssign)
      return operand == right ? purposeOfStore(declarationOf(left), left->getType()) : Purpose();
    const bool passesOn = isSumOrProduct(kind) && !(kind == BO_Shl && operand == right) &&
                          (plan_.isStep(parent) || !scrambles(parent, source_.context));
    if (widths_.before(parent) != Width::Narrow) outer.endsSigned = outer.isTruncated = false;
    outer.passesUnsigned |= source_.typeOf(parent) == kUInt32;
    outer.isAddress |= plan_.isStep(parent);
    return passesOn ? outer : Purpose();
  }

  void visit(const Expr* given, Purpose purpose) {
    const ValueDecl* destination = source_.occurrences().destinationOf(given);
    if (destination) purpose = purposeOfStore(destination, valueTypeOf(destination));
    const Expr* expression = bare(given);
    const llvm::SmallVector<const Expr*, 4> operands = operandsOf(expression);
    for (const Expr* operand : operands) visit(operand, purposeOf(operand, expression, purpose));
    purpose.isIndex =
        plan_.isStep(expression) || ((purpose.isAddress || source_.isIndex(expression)) &&
                                     !scrambles(expression, source_.context));
    const auto* update = dyn_cast<UnaryOperator>(expression);
    if (!(update && update->isIncrementDecrementOp()) &&
        llvm::any_of(operands, [&](const Expr* operand) { return widths_.grows(operand); }))
      adaptOperands(expression, operands, purpose);
    if (destination && widths_.changes(destination)) adaptDefinition(destination, given, plan_);
  }

  void adaptOperands(const Expr* expression, llvm::ArrayRef<const Expr*> operands,
                     Purpose purpose) {
    const auto* unary = dyn_cast<UnaryOperator>(expression);
    const std::optional<Operation> operation = asOperation(expression);
    if (operation && BinaryOperator::isAssignmentOp(operation->kind)) {
      adaptAssignment(expression, *operation, purpose);
    } else if (operation || isa<ConditionalOperator>(expression) ||
               (unary && unary->isArithmeticOp())) {
      adaptArithmetic(expression, purpose, plan_);
    } else if (const std::optional<Invocation> invocation = asInvocation(expression)) {
      adaptArguments(expression, *invocation, purpose, plan_);
    } else if (const auto* written = dyn_cast<ExplicitCastExpr>(expression);
               written && !isa<BuiltinBitCastExpr>(written)) {
      adaptCast(written, operands.front(), purpose);
    } else if (isa<InitListExpr, CXXParenListInitExpr>(expression)) {
      for (const Expr* item : operands) adaptItem(item, expression);
    } else if (unary || isa<UnaryExprOrTypeTraitExpr>(expression)) {
      forbid(operands.front());
      plan_.keepNarrow(operands.front());
    } else if (isa<RecoveryExpr>(expression)) {
      plan_.patch.markUnsafe("a widened value goes to code that could not be parsed");
    } else if (!isa<ArraySubscriptExpr>(expression)) {
      // A template leaves open what `std::vector<T> v(n)` calls, but the analysis knows.
      for (const Expr* operand : operands)
        if (!plan_.isStep(operand) || !isa<ParenListExpr, CXXUnresolvedConstructExpr>(expression))
          plan_.keepNarrow(operand);
    }
  }

  void adaptCast(const ExplicitCastExpr* written, const Expr* operand, Purpose purpose) {
    const QualType type = written->getTypeAsWritten();
    if (type->isReferenceType()) forbid(operand);
    if (type->isVoidType() || widths_.grows(written)) return;
    // An open type in an address is an index type.
    if (type->isDependentType() && purpose.isIndex) return;
    purpose.isIndex |= source_.isIndex(operand) && asOperation(bare(operand));
    adaptConversion(operand, type, purpose, plan_);
  }

  void adaptItem(const Expr* item, const Expr* list) {
    const ValueDecl* destination = source_.occurrences().destinationOf(item);
    if (!widths_.grows(item)) return;
    if (destination && widths_.changes(destination)) {
      if (widths_.after(item) != widths_.after(destination) && isa<InitListExpr>(list))
        plan_.cast(item, widths_.after(destination));
    } else if (item->getType()->isReferenceType() ||
               (destination && destination->getType()->isReferenceType())) {
      forbid(item);
    } else if (!(list->getType().isNull() || list->getType()->isVoidType()) ||
               !plan_.isStep(item)) {
      adaptListItem(item, item->getType(), {.isIndex = plan_.isStep(item)}, plan_);
    }
  }

  void adaptAssignment(const Expr* assignment, const Operation& operation, Purpose purpose) {
    const auto [kind, left, right] = operation;
    if (widths_.grows(left)) {
      if (!declarationOf(left) && !isa<CXXDependentScopeMemberExpr>(bare(left)))
        return forbid(left);
      if (kind != BO_Assign)
        adaptUpdate(assignment, operation, purpose, plan_);
      else if (!widths_.changes(declarationOf(left)) && declarationOf(left))
        adaptDefinition(declarationOf(left), right, plan_);
      return;
    }
    if (isPointer(left) || BinaryOperator::isShiftAssignOp(kind)) return;
    const bool divides = kind == BO_DivAssign || kind == BO_RemAssign;
    if (divides && (source_.typeOf(right) != kInt32 || source_.typeOf(left) != kInt32) &&
        !left->getType()->isFloatingType())
      return plan_.keepNarrow(right);
    // What an open type takes part in an address with is a pointer or an index.
    const bool isIndex = source_.isIndex(declarationOf(left)) || plan_.isStep(right);
    if (left->getType()->isDependentType() && (isIndex || plan_.isSink(assignment))) return;
    adaptConversion(right, left->getType(), {.isIndex = isIndex}, plan_);
  }

  Plan& plan_;
  const Source& source_;
  const Widths& widths_;
};

}  // namespace

void adaptConversion(const Expr* value, QualType type, Purpose purpose, Plan& plan) {
  if (!plan.widths.grows(value)) return;
  const std::optional<IntType> from = plan.source.typeOf(bare(value));
  const std::optional<IntType> to = integerType(type, plan.source.context);
  const bool isNumber = !type.isNull() && (to || type->isRealFloatingType());
  if (!isNumber || bare(value)->getType()->isArrayType()) return plan.keepNarrow(value);
  if (from && (from->isSigned || (to && !to->isBool() && to->bits <= from->bits))) return;
  // It was never negative. As an address, a wrapped value was no more right than it is now.
  const Negative tolerated = purpose.isAddress || (purpose.isIndex && to == kUInt64)
                                 ? Negative::ByDesign
                             : purpose.isIndex ? Negative::BySum
                                               : Negative::ByFactor;
  if (plan.signs.of(value) > tolerated && !(to && to->isBool())) plan.keepNarrow(value);
}

void adaptListItem(const Expr* value, QualType type, Purpose purpose, Plan& plan) {
  const Width width = plan.widths.ofType(type);
  if (!plan.source.context.getLangOpts().CPlusPlus)
    return adaptConversion(value, type, purpose, plan);
  if (width == Width::Narrow) return plan.keepNarrow(value);
  adaptConversion(value, type, purpose, plan);
  if (plan.widths.grows(value) && plan.widths.after(value) != width) plan.adaptSign(value, width);
}

void adaptUses(Plan& plan) {
  // A cast for one instantiation or use changes the others, so this repeats until nothing does.
  constexpr int kMostPasses = 16;
  Adapter adapter(plan);
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const size_t changes = plan.widths.changeCount();
    plan.mixedSigns = 0;
    for (size_t next = 0; next < plan.roots.size() && !plan.patch.isRefused(); ++next)
      adapter.adapt(*plan.roots[next]);
    if (plan.widths.changeCount() == changes || !plan.wanted.empty()) return;
  }
  plan.patch.refuse("its uses need types that contradict each other");
}

}  // namespace widthlint::repair
