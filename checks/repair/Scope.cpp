#include "checks/repair/Scope.h"

#include "checks/repair/Patch.h"

namespace widthlint::repair {

using namespace clang;

namespace {

bool extend(Path& path, const Stmt* statement, const Stmt* target) {
  if (!statement) return false;
  path.push_back(statement);
  if (statement == target || llvm::any_of(statement->children(), [&](const Stmt* child) {
        return extend(path, child, target);
      }))
    return true;
  path.pop_back();
  return false;
}

const FunctionDecl* functionAround(const FunctionDecl* function) {
  return dyn_cast_or_null<FunctionDecl>(function->getParentFunctionOrMethod());
}

}  // namespace

Path pathTo(const Stmt* statement, const FunctionDecl* function) {
  Path path;
  if (function && functionAround(function)) path = pathTo(statement, functionAround(function));
  if (function && path.empty()) extend(path, function->getBody(), statement);
  return path;
}

Scope::Scope(const FunctionDecl* function, const Path& path, const Source& source)
    : source_(source) {
  const auto declare = [&](const auto& declarations) {
    for (const Decl* each : declarations)
      if (const auto* variable = dyn_cast<VarDecl>(each); variable && variable->getIdentifier())
        names_[variable->getName()] = variable;
  };
  while (function->getBody() != path.front() && functionAround(function))
    function = functionAround(function);
  declare(function->getDefinition()->parameters());
  for (const auto [statement, next] : llvm::zip(path, llvm::drop_begin(path))) {
    if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
      if (lambda->getCaptureDefault() == LCD_None) names_.clear();
      declare(lambda->getCallOperator()->parameters());
    }
    for (const Stmt* child : statement->children()) {
      if (child == next) break;
      if (const auto* group = dyn_cast_or_null<DeclStmt>(child)) declare(group->decls());
    }
  }
}

bool Scope::isVisible(const ValueDecl* variable) const {
  return variable && variable->getIdentifier() && names_.lookup(variable->getName()) == variable;
}

std::optional<std::string> Scope::nameOf(const ValueDecl* variable) const {
  if (!isVisible(variable)) return std::nullopt;
  const Usage& usage = source_.occurrences().usageOf(variable);
  const bool mayChange =
      usage.isAssigned || (usage.escapes && valueTypeOf(variable)->isArithmeticType());
  if (mayChange) return std::nullopt;
  return variable->getNameAsString();
}

bool Scope::isRepeatable(const Expr* expression, bool isInStatement) const {
  expression = bare(expression);
  if (isa<DeclRefExpr>(expression)) {
    const auto* variable = dyn_cast_or_null<VarDecl>(declarationOf(expression));
    return !variable || !variable->isLocalVarDeclOrParm() ||
           (isInStatement ? isVisible(variable) : nameOf(variable).has_value());
  }
  const std::optional<Operation> operation = asOperation(expression);
  const auto* unary = dyn_cast<UnaryOperator>(expression);
  if ((operation && BinaryOperator::isAssignmentOp(operation->kind)) ||
      (unary && unary->isIncrementDecrementOp()) || isa<LambdaExpr, StmtExpr>(expression))
    return false;
  if (const std::optional<Invocation> call = asInvocation(expression); call && call->callee) {
    const auto* method = dyn_cast<CXXMethodDecl>(call->callee);
    const LibraryFunction* known = source_.unit.library.find(qualifiedNameOf(call->callee));
    if (!(method && method->isConst()) && !(known && known->known.size) &&
        !call->callee->isConstexpr() && !followsArguments(expression))
      return false;
  }
  return llvm::all_of(operandsOf(expression),
                      [&](const Expr* operand) { return isRepeatable(operand, isInStatement); });
}

std::optional<std::string> Scope::textOf(const Expr* expression, bool isInStatement) const {
  expression = bare(expression);
  const std::optional<Span> span = spanOf(expression->getSourceRange(), source_);
  if (!span || span->inMacroBody || !isRepeatable(expression, isInStatement)) return std::nullopt;
  const std::string text = source_.origins.textOf(expression->getSourceRange());
  // A template's commas would split a macro's argument.
  if (text.ends_with("...") || (llvm::is_contained(text, '<') && llvm::is_contained(text, ',')))
    return std::nullopt;
  return bindsTightly(expression) ? text : "(" + text + ")";
}

}  // namespace widthlint::repair
