#include "checks/repair/Casts.h"

#include "checks/repair/Declarations.h"

namespace widthlint {

using namespace clang;

namespace {

// What speaks against casting an operand.
constexpr int kNested = 1;
constexpr int kCompound = 4;
constexpr int kConstant = 8;
constexpr int kInMacroBody = 32;

bool isSumOrProduct(BinaryOperatorKind kind) {
  return kind == BO_Add || kind == BO_Sub || kind == BO_Mul || kind == BO_Shl;
}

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

bool isUnsigned(const Expr* expression) {
  return !expression->getType().isNull() && expression->getType()->isUnsignedIntegerType();
}

/// A macro's argument that also names the variable which the macro declares.
bool declaresItself(const Expr* expression) {
  const ValueDecl* declaration = declarationOf(expression);
  if (!declaration || expression->getBeginLoc().isFileID()) return false;
  const SourceManager& sources = declaration->getASTContext().getSourceManager();
  return sources.getSpellingLoc(declaration->getLocation()) ==
         sources.getSpellingLoc(expression->getBeginLoc());
}

}  // namespace

const Expr* Casts::chooseOperand(const Expr* expression, int& cost) const {
  const Expr* inner = bare(expression);
  const Expr* best = nullptr;
  cost = INT_MAX;
  const auto consider = [&](const Expr* candidate, int its) {
    if (!candidate || its >= cost) return;
    best = candidate;
    cost = its;
  };
  const std::optional<Operation> operation = asOperation(inner);
  if (operation && isSumOrProduct(operation->kind)) {
    for (const Expr* operand : {operation->left, operation->right}) {
      int its = 0;
      const Expr* chosen = chooseOperand(operand, its);
      // The first factor of `a * b * c` reads better than the last.
      const bool isFirst = operand == operation->left;
      if (chosen) consider(chosen, its + (isFirst ? 0 : kNested));
      if (operation->kind == BO_Shl) break;
    }
    return best;
  }
  for (const Expr* candidate : {expression->IgnoreImplicit(), inner})
    if (const std::optional<Span> span = patch_.spanOf(candidate->getSourceRange());
        span && !(candidate == inner && declaresItself(inner)))
      consider(candidate, (span->inMacroBody ? kInMacroBody : 0) +
                              (isConstant(inner) ? kConstant : 0) +
                              (bindsTightly(inner) && !isa<CastExpr>(inner) ? 0 : kCompound));
  return best;
}

void Casts::widenOperation(const Expr* operation, bool isSigned, const FunctionDecl* function) {
  if (widths_.after(operation) != Width::Narrow) return;
  const std::optional<Operation> binary = asOperation(operation);
  const auto* unary = dyn_cast<UnaryOperator>(operation);
  const Expr* operand = nullptr;
  int cost = 0;
  if (binary && isSumOrProduct(binary->kind)) operand = chooseOperand(operation, cost);
  if (unary && unary->getOpcode() == UO_Minus) operand = chooseOperand(unary->getSubExpr(), cost);
  if (!operand) return patch_.refuse();

  const bool staysUnsigned =
      !isSigned &&
      (prefersUnsigned_ ||
       (isUnsigned(bare(operand)) &&
        !isCoordinate(patch_.originalText(*patch_.spanOf(operand->getSourceRange())))));
  const Width width = staysUnsigned ? Width::Unsigned : Width::Signed;
  checkTemplateType(bare(operand)->getType(), function, patch_);
  if (widths_.change(operand, width)) patch_.cast(operand, width);
}

void Casts::widenConversion(const Expr* conversion, Width width, const FunctionDecl* function) {
  if (const auto* written = dyn_cast<ExplicitCastExpr>(conversion)) {
    if (widths_.before(written) != Width::Narrow || !widths_.change(written, width)) return;
    const Expr* operand = written->getSubExprAsWritten();
    const std::optional<Span> outer = patch_.spanOf(written->getSourceRange());
    const std::optional<Span> inner = patch_.spanOf(operand->getSourceRange());
    if (outer && inner && outer->inMacroBody == inner->inMacroBody && bindsTightly(operand) &&
        widths_.after(operand) == width)
      return patch_.unwrap(*outer, *inner);
    return patch_.retype(written->getTypeInfoAsWritten()->getTypeLoc().getSourceRange(), width);
  }
  // `std::min<int>(size, most)` cuts its arguments.
  forEachStatement(function ? function->getBody() : nullptr, [&](const Stmt* statement) {
    const auto* call = dyn_cast<CallExpr>(statement);
    if (!call || !isSelection(call) || writtenTemplateArguments(call).empty() ||
        llvm::none_of(call->arguments(),
                      [&](const Expr* argument) { return bare(argument) == bare(conversion); }))
      return;
    if (widths_.change(call, width))
      patch_.retype(writtenTemplateArguments(call).front().getSourceRange(), width);
  });
}

void Casts::widenDifferences(const Expr* expression, const FunctionDecl* function) {
  expression = bare(expression);
  if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) {
    widenDifferences(choice->getTrueExpr(), function);
    widenDifferences(choice->getFalseExpr(), function);
  }
  const std::optional<Operation> operation = asOperation(expression);
  if (!operation || !isSumOrProduct(operation->kind)) return;
  widenDifferences(operation->left, function);
  if (operation->kind != BO_Shl) widenDifferences(operation->right, function);
  if (operation->kind == BO_Sub && isUnsigned(expression))
    widenOperation(expression, /*isSigned=*/true, function);
}

}  // namespace widthlint
