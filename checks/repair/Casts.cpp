#include "checks/repair/Casts.h"

namespace widthlint::repair {

using namespace clang;

namespace {

// What speaks against casting an operand.
constexpr int kNested = 1;
constexpr int kCompound = 4;
constexpr int kConstant = 8;
constexpr int kTemplateType = 16;
constexpr int kInMacroBody = 32;

struct Operand {
  const Expr* expression = nullptr;
  int cost = INT_MAX;
};

bool isConstant(const Expr* expression) {
  const auto* variable = dyn_cast_or_null<VarDecl>(declarationOf(expression));
  return isa<IntegerLiteral, SubstNonTypeTemplateParmExpr>(expression) ||
         isa_and_nonnull<EnumConstantDecl, NonTypeTemplateParmDecl>(declarationOf(expression)) ||
         (variable && variable->isConstexpr());
}

bool isCoordinate(llvm::StringRef text) {
  return llvm::is_contained({"blockIdx", "blockDim", "gridDim", "threadIdx"},
                            text.split('.').first);
}

/// A written cast that truncates nothing.
bool isPlainCast(const Expr* expression, const Source& source) {
  const auto* written = dyn_cast<ExplicitCastExpr>(expression);
  const auto from = written ? source.typeOf(bare(written->getSubExprAsWritten())) : std::nullopt;
  const std::optional<Span> span = spanOf(expression->getSourceRange(), source);
  return from && from->bits == 32 && source.typeOf(written).value_or(kInt64).bits == 32 && span &&
         !span->inMacroBody && !written->getType()->getAs<SubstTemplateTypeParmType>() &&
         !asOperation(bare(written->getSubExprAsWritten()));
}

/// The operand whose cast is the least intrusive; null if none can be edited.
Operand chooseOperand(const Expr* expression, const Source& source) {
  const Expr* inner = bare(expression);
  Operand best;
  const auto consider = [&](const Expr* candidate, int cost) {
    if (cost < best.cost) best = {candidate, cost};
  };
  const std::optional<Operation> operation = asOperation(inner);
  if (operation && isSumOrProduct(operation->kind)) {
    for (const Expr* operand : {operation->left, operation->right}) {
      // The first factor of `a * b * c` reads better than the last.
      if (const Operand chosen = chooseOperand(operand, source); chosen.expression)
        consider(chosen.expression, chosen.cost + (operand == operation->left ? 0 : kNested));
      if (operation->kind == BO_Shl) break;
    }
    return best;
  }
  // `(unsigned)row * cols` becomes `(uint64_t)row * cols`.
  if (isPlainCast(inner, source)) return {inner, -kNested};
  const QualType type = inner->getType();
  const bool isOpen = type->isDependentType() || type->getAs<SubstTemplateTypeParmType>();
  for (const Expr* candidate : {expression->IgnoreImplicit(), inner})
    if (const std::optional<Span> span = spanOf(candidate->getSourceRange(), source);
        span && !(candidate == inner && source.macros.declaresItself(inner)))
      consider(candidate, (span->inMacroBody ? kInMacroBody : 0) + (isOpen ? kTemplateType : 0) +
                              (isConstant(inner) ? kConstant : 0) +
                              (bindsTightly(inner) && !isa<CastExpr>(inner) ? 0 : kCompound));
  return best;
}

Width widthOfCast(const Expr* operation, const Expr* operand, const Plan& plan) {
  if (plan.source.typeOf(operation) != kUInt32 || plan.choices.sign == Choices::Sign::Signed)
    return Width::Signed;
  const auto declares = [&](Width width) {
    return llvm::any_of(plan.declarations,
                        [&](const ValueDecl* each) { return plan.widths.after(each) == width; });
  };
  if (plan.choices.sign == Choices::Sign::Unsigned || declares(Width::Unsigned))
    return Width::Unsigned;
  const bool isUnsignedSize = plan.source.typeOf(bare(operand)) == kUInt32 &&
                              !isCoordinate(plan.source.origins.textOf(operand->getSourceRange()));
  return isUnsignedSize && !declares(Width::Signed) ? Width::Unsigned : Width::Signed;
}

/// `std::min<int>(size, most)` truncates its arguments.
void widenSelections(const Expr* argument, Plan& plan) {
  for (const Occurrence& copy : plan.source.occurrences().copiesOf(bare(argument)))
    forEachStatement(copy.root->expression, [&](const Stmt* statement) {
      const auto* call = dyn_cast<CallExpr>(statement);
      if (!call || !isSelection(call) || followsArguments(call) ||
          llvm::none_of(call->arguments(),
                        [&](const Expr* each) { return bare(each) == copy.node; }))
        return;
      const Width width = plan.widthFor(plan.source.typeOf(call));
      if (plan.widths.before(call) != Width::Narrow || !plan.widths.change(call, width)) return;
      plan.patch.retype(asInvocation(call)->templateArguments.front().getSourceRange(),
                        plan.nameOf(width, call->getBeginLoc()));
      plan.touch(call);
    });
}

}  // namespace

void widenOperation(const Expr* operation, Plan& plan) {
  if (plan.widths.after(operation) != Width::Narrow) return;
  const std::optional<Operation> binary = asOperation(operation);
  const auto* unary = dyn_cast<UnaryOperator>(operation);
  Operand operand;
  if (binary && isSumOrProduct(binary->kind)) operand = chooseOperand(operation, plan.source);
  if (unary && (unary->getOpcode() == UO_Minus || unary->getOpcode() == UO_Not))
    operand = chooseOperand(unary->getSubExpr(), plan.source);
  if (!operand.expression)
    return plan.patch.refuse(plan.quote(operation) + (binary || unary
                                                          ? " has no operand that can be cast"
                                                          : " is computed inside a library"));
  if (isPlainCast(operand.expression, plan.source))
    return widenConversion(operand.expression, plan);
  plan.cast(operand.expression, widthOfCast(operation, operand.expression, plan));
}

std::vector<const VarDecl*> factorsOf(const Expr* operation) {
  operation = bare(operation);
  std::vector<const VarDecl*> factors;
  if (const std::optional<Operation> product = asOperation(operation);
      product && product->kind == BO_Mul) {
    factors = factorsOf(product->left);
    llvm::append_range(factors, factorsOf(product->right));
  } else if (const auto* variable = dyn_cast_or_null<VarDecl>(declarationOf(operation));
             variable && isa<DeclRefExpr>(operation) && variable->isLocalVarDecl() &&
             !isDeduced(variable) && variable->getInit() &&
             !isa<ExplicitCastExpr>(bare(variable->getInit())) &&
             !variable->isUsableInConstantExpressions(variable->getASTContext())) {
    factors.push_back(variable);
  }
  return factors;
}

void widenConversion(const Expr* conversion, Plan& plan) {
  const auto* written = dyn_cast<ExplicitCastExpr>(conversion);
  if (!written) return widenSelections(conversion, plan);
  const Width width = plan.widthFor(plan.source.typeOf(written));
  if (plan.widths.before(written) != Width::Narrow || !plan.widths.change(written, width)) return;
  plan.touch(written);
  const Expr* operand = written->getSubExprAsWritten();
  const std::optional<Span> outer = spanOf(written->getSourceRange(), plan.source);
  const std::optional<Span> inner = spanOf(operand->getSourceRange(), plan.source);
  const bool isAlike =
      llvm::all_of(plan.source.occurrences().copiesOf(written), [&](Occurrence copy) {
        const auto* other = dyn_cast<ExplicitCastExpr>(copy.node);
        const Width own = plan.widths.before(copy.node);
        if (!other || copy.node->getType()->isFloatingType() ||
            (own != Width::Narrow && own != width))
          plan.patch.refuse(plan.quote(written) +
                            " has another kind of type in another instantiation");
        return other && plan.widths.before(other->getSubExprAsWritten()) == width;
      });
  if (outer && inner && outer->inMacroBody == inner->inMacroBody && bindsTightly(operand) &&
      isAlike)
    return plan.patch.unwrap(*outer, *inner);
  plan.patch.retype(written->getTypeInfoAsWritten()->getTypeLoc().getSourceRange(),
                    plan.nameOf(width, written->getBeginLoc()));
}

void dropLateCast(const Expr* initializer, Plan& plan) {
  const auto* late = dyn_cast<ExplicitCastExpr>(initializer->IgnoreImplicit());
  if (!late || late->getType()->isDependentType() ||
      plan.source.occurrences().copiesOf(late).size() > 1)
    return;
  const Expr* operand = bare(late->getSubExprAsWritten());
  const std::optional<Span> outer = spanOf(late->getSourceRange(), plan.source);
  const std::optional<Span> inner = spanOf(operand->getSourceRange(), plan.source);
  if (outer && inner && !outer->inMacroBody && outer->begin < inner->begin &&
      plan.widths.grows(operand) && plan.widths.grows(late->getSubExprAsWritten()) &&
      plan.widths.after(operand) == plan.widths.before(late) && !plan.widths.castOf(late))
    plan.patch.unwrap(*outer, *inner);
}

bool holdsSeveralValues(const Expr* value, unsigned bits, const Source& source) {
  const auto isAssembled = [&](const Expr* given) {
    const std::optional<Operation> operation = given ? asOperation(bare(given)) : std::nullopt;
    if (!operation || operation->kind == BO_Xor) return operation.has_value();
    return (operation->kind == BO_Or || operation->kind == BO_Add) &&
           llvm::any_of(operandsOf(bare(given)), [&](const Expr* part) {
             const std::optional<Operation> shift = asOperation(bare(part));
             return shift && shift->kind == BO_Shl &&
                    constantOf(shift->right, source.context).value_or(0) >= bits;
           });
  };
  const ValueDecl* declaration = declarationOf(value);
  if (!declaration) return isAssembled(value);
  const Usage& usage = source.occurrences().usageOf(declaration);
  return usage.longestShift >= bits ||
         llvm::any_of(usage.definitions, [&](const Definition& definition) {
           return definition.kind == BO_Xor || isAssembled(definition.value);
         });
}

}  // namespace widthlint::repair
