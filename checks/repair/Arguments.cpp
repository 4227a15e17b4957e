#include "checks/repair/Arguments.h"

#include "checks/repair/Arithmetic.h"

namespace widthlint::repair {

using namespace clang;

namespace {

/// The parameter as its template declares it. All that a pack takes have the pack's.
const ParmVarDecl* writtenParameter(const FunctionDecl* function, unsigned position) {
  const FunctionDecl* pattern = patternOf(function);
  for (const auto [index, parameter] : llvm::enumerate(pattern->parameters()))
    if (index == position || parameter->isParameterPack()) return parameter;
  return nullptr;
}

/// `check(ok, "rows: ", rows)` prints the same digits for any integer type.
bool onlyPrints(const Invocation& call, unsigned position) {
  const ParmVarDecl* written = call.callee ? writtenParameter(call.callee, position) : nullptr;
  bool hasText = false;
  for (const Expr* argument : call.arguments)
    if (const auto* text = dyn_cast<StringLiteral>(bare(argument))) {
      if (text->getBytes().contains('%')) return false;
      hasText = true;
    }
  return hasText && written && written->isParameterPack() && !isa<CXXMethodDecl>(call.callee) &&
         call.callee->getReturnType()->isVoidType();
}

class ArgumentAdapter {
 public:
  ArgumentAdapter(const Expr* expression, const Invocation& call, Plan& plan)
      : expression_(expression), call_(call), plan_(plan) {}

  void adapt(unsigned position) {
    const Expr* argument = call_.arguments[position];
    const FunctionDecl* callee = call_.callee;
    const ParmVarDecl* parameter =
        callee && position < callee->getNumParams() ? callee->getParamDecl(position) : nullptr;
    if (parameter && plan_.widths.changes(parameter)) {
      const Width width = plan_.widths.after(parameter);
      if (isInBraces() && plan_.widths.after(argument) != width) plan_.adaptSign(argument, width);
      return;
    }
    const bool isLibrary = !callee || plan_.source.origins.isThirdParty(callee->getLocation());
    const bool isOpen =
        !parameter || parameter->getType()->isDependentType() || deducesType(call_, position);
    // The analysis knows the library's function, and that it takes 64 bits there.
    const bool isKnown = plan_.isSink(expression_) || plan_.isSink(argument) ||
                         (plan_.isStep(argument) && !(callee && callee->isVariadic()));
    if ((isLibrary && isOpen && isKnown) || onlyPrints(call_, position)) return;
    if (!isPassedAsValue(argument, parameter, position)) return;
    if (isOpen) return keepNarrow(argument);
    const QualType type = parameter->getType().getNonReferenceType();
    const Width width = plan_.widths.ofType(type);
    // The compiler that the project uses may know overloads that this one does not.
    const bool mayHaveRival = hasRival(callee, position) || (isLibrary && call_.name != "dim3");
    if (width == Width::Narrow && mayHaveRival) return keepNarrow(argument);
    const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(expression_);
    const Purpose purpose{.isAddress = overloaded && overloaded->getOperator() == OO_Subscript,
                          .isIndex = isKnown || plan_.source.isIndex(parameter)};
    if (isInBraces() || hasRival(callee, position))
      adaptListItem(argument, type, purpose, plan_);
    else
      adaptConversion(argument, type, purpose, plan_);
  }

 private:
  bool isInBraces() const {
    const auto* made = dyn_cast<CXXConstructExpr>(expression_);
    return made && made->isListInitialization();
  }

  void keepNarrow(const Expr* argument) {
    if (plan_.isSink(expression_))
      return plan_.patch.refuse(plan_.quote(expression_) + " takes only 32 bits");
    plan_.keepNarrow(argument);
  }

  /// Whether a copy would serve the callee as well as the variable.
  bool isPassedAsValue(const Expr* argument, const ParmVarDecl* parameter, unsigned position) {
    const Expr* value = bare(argument);
    if (!value->isGLValue() || isa<MaterializeTemporaryExpr>(argument)) return true;
    if (!parameter) {
      // The compiler's and the device's own functions take values.
      if (!call_.callee && !call_.name.starts_with("__") && !value->getType().isConstQualified() &&
          !isReadByOverloads(position))
        plan_.patch.markUnsafe(plan_.quote(value) + " goes to a function that is not known");
      return true;
    }
    const QualType type = parameter->getType();
    if (!type->isLValueReferenceType()) return true;
    const ParmVarDecl* written = writtenParameter(call_.callee, position);
    const bool isForwarded =
        written && written->getType().getNonPackExpansionType()->isRValueReferenceType();
    const bool mayWrite = !type->getPointeeType().isConstQualified() && !isForwarded;
    const bool mayKeep = isa<CXXConstructorDecl>(call_.callee)
                             ? !plan_.source.origins.isThirdParty(call_.callee->getLocation())
                             : call_.callee->getReturnType()->isReferenceType() &&
                                   !isa<CXXMethodDecl>(call_.callee) && !isSelection(expression_);
    if (mayWrite || mayKeep)
      plan_.patch.refuse("'" + call_.name + "' takes " + plan_.quote(value) + " by reference");
    return !mayWrite && !mayKeep;
  }

  /// In an open template: whether no function of this name could write the argument.
  bool isReadByOverloads(unsigned position) const {
    const auto* call = dyn_cast<CallExpr>(expression_);
    const auto* overloads = call ? dyn_cast<OverloadExpr>(bare(call->getCallee())) : nullptr;
    return overloads && overloads->getNumDecls() > 0 &&
           llvm::all_of(overloads->decls(), [&](const NamedDecl* each) {
             const FunctionDecl* function = each->getUnderlyingDecl()->getAsFunction();
             const ParmVarDecl* parameter =
                 function ? writtenParameter(function, position) : nullptr;
             return function && (!parameter || !parameter->getType()->isLValueReferenceType() ||
                                 parameter->getType()->getPointeeType().isConstQualified());
           });
  }

  const Expr* expression_;
  const Invocation& call_;
  Plan& plan_;
};

}  // namespace

bool hasRival(const FunctionDecl* function, unsigned position) {
  const ParmVarDecl* own = writtenParameter(function, position);
  const ASTContext& context = function->getASTContext();
  const auto isRival = [&](const NamedDecl* named) {
    const FunctionDecl* other = named->getUnderlyingDecl()->getAsFunction();
    if (!other || patternOf(other) == patternOf(function) ||
        other->getMinRequiredArguments() > function->getNumParams() ||
        (other->getNumParams() < function->getMinRequiredArguments() && !other->isVariadic()))
      return false;
    const ParmVarDecl* parameter = writtenParameter(other, position);
    const QualType type = parameter
                              ? parameter->getType().getNonPackExpansionType().getNonReferenceType()
                              : QualType();
    return parameter && (type->isArithmeticType() || type->isTemplateTypeParmType()) &&
           !(own && context.hasSameUnqualifiedType(type, own->getType().getNonReferenceType()));
  };
  // A call sees the overloads of the scopes around it too.
  for (const DeclContext* scope = function->getDeclContext(); scope;
       scope = scope->isRecord() ? nullptr : scope->getParent())
    if (!scope->isTransparentContext() && !scope->isFunctionOrMethod() &&
        llvm::any_of(scope->lookup(function->getDeclName()), isRival))
      return true;
  return false;
}

bool deducesType(const Invocation& call, unsigned position) {
  const FunctionTemplateDecl* generic = call.callee->getPrimaryTemplate();
  if (!generic) generic = call.callee->getDescribedFunctionTemplate();
  const ParmVarDecl* written = generic ? writtenParameter(call.callee, position) : nullptr;
  if (!written) return false;
  const auto* open = written->getType()
                         .getNonPackExpansionType()
                         .getNonReferenceType()
                         ->getAs<TemplateTypeParmType>();
  const TemplateParameterList* own =
      patternOf(call.callee)->getDescribedFunctionTemplate()
          ? patternOf(call.callee)->getDescribedFunctionTemplate()->getTemplateParameters()
          : generic->getTemplateParameters();
  return open && open->getDepth() == own->getDepth() &&
         (open->isParameterPack() || open->getIndex() >= call.templateArguments.size());
}

void adaptArguments(const Expr* expression, const Invocation& call, Purpose purpose, Plan& plan) {
  if (followsArguments(expression))
    return adaptSelection(expression, call.arguments, purpose, plan);
  // `std::min<int>` has become `std::min<int64_t>`.
  if (isSelection(expression) && plan.widths.castOf(expression)) return;
  ArgumentAdapter adapter(expression, call, plan);
  for (const Expr* operand : operandsOf(expression)) {
    const auto* argument = llvm::find(call.arguments, operand);
    if (!plan.widths.grows(operand) ||
        isa_and_nonnull<FunctionDecl>(isa<CallExpr>(bare(operand)) ? nullptr
                                                                   : declarationOf(operand)))
      continue;
    if (argument == call.arguments.end())
      plan.keepNarrow(operand);
    else
      adapter.adapt(argument - call.arguments.begin());
  }
}

}  // namespace widthlint::repair
