#include "checks/repair/Repair.h"

#include "checks/repair/Casts.h"
#include "checks/repair/Declarations.h"
#include "checks/repair/Uses.h"

namespace widthlint {

using namespace clang;

namespace {

Width widthFor(const Value& step) { return step.type.isSigned ? Width::Signed : Width::Unsigned; }

bool holdsValue(const Value& step) { return step.op == Op::Copy || step.op == Op::Counter; }

/// The others are as wide as their operands, once those are repaired.
bool overflows(const Value& step) {
  return llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::Negate}, step.op);
}

class Widening {
 public:
  Widening(const ASTContext& context, const AstOrigins& origins)
      : context_(context), origins_(origins), widths_(context), patch_(context, origins) {}

  std::optional<Fix> run(std::span<const NarrowChain> chains, Includes& includes) && {
    for (const NarrowChain& chain : chains) {
      if (chain.isFutile) return std::nullopt;
      for (const Value& step : chain.steps) note(step);
    }
    const bool prefersUnsigned = llvm::any_of(
        declarations_, [](const auto& entry) { return entry.second == Width::Unsigned; });
    Casts casts(widths_, patch_, prefersUnsigned);
    // Inner expressions first, since each may make a cast in those around it needless.
    for (const FunctionDecl* function : functions_)
      forEachPart(function, [&](const Stmt* statement) { widenSteps(statement, casts); });
    if (!pending_.empty()) return std::nullopt;
    for (const FunctionDecl* function : functions_)
      forEachPart(function,
                  [&](const Stmt* statement) { keepDifferences(statement, function, casts); });
    for (const auto& [declaration, width] : declarations_)
      widenDeclaration(declaration, width, widths_, patch_);
    for (const FunctionDecl* function : functions_) {
      adaptUses(function->getBody(), context_, widths_, patch_);
      // An instantiation lacks the branches that `if constexpr` discards.
      if (const FunctionDecl* pattern = function->getTemplateInstantiationPattern())
        adaptUses(pattern->getBody(), context_, widths_, patch_);
    }
    return std::move(patch_).finish(includes);
  }

 private:
  static void forEachPart(const FunctionDecl* function,
                          llvm::function_ref<void(const Stmt*)> visit) {
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer* initializer : constructor->inits())
        forEachStatement(initializer->getInit(), visit);
    forEachStatement(function->getBody(), visit);
  }

  void note(const Value& step) {
    const AstOrigins::Node& node = origins_.node(step.origin);
    if (node.function) functions_.insert(node.function);
    if (holdsValue(step)) {
      if (const auto* declaration = dyn_cast_or_null<DeclaratorDecl>(node.declaration)) {
        if (widths_.change(declaration, widthFor(step)))
          declarations_.emplace_back(declaration, widthFor(step));
      } else if (!step.name.empty()) {
        patch_.refuse();
      }
    } else if (overflows(step) || step.op == Op::Convert) {
      if (node.statement && node.function && isa<Expr>(node.statement))
        pending_[node.statement].push_back(&step);
      else if (overflows(step))
        patch_.refuse();
    }
  }

  void widenSteps(const Stmt* statement, Casts& casts) {
    const auto entry = pending_.find(statement);
    if (entry == pending_.end()) return;
    const auto* expression = cast<Expr>(statement);
    for (const Value* step : entry->second) {
      const FunctionDecl* function = origins_.node(step->origin).function;
      if (step->op == Op::Convert)
        casts.widenConversion(expression, widthFor(*step), function);
      else
        casts.widenOperation(expression, step->type.isSigned, function);
    }
    pending_.erase(entry);
  }

  void keepDifferences(const Stmt* statement, const FunctionDecl* function, Casts& casts) {
    if (const auto* group = dyn_cast<DeclStmt>(statement))
      for (const Decl* declaration : group->decls())
        if (const auto* variable = dyn_cast<VarDecl>(declaration);
            widths_.changes(variable) && variable->getInit())
          casts.widenDifferences(variable->getInit(), function);
    if (const auto* exit = dyn_cast<ReturnStmt>(statement);
        exit && exit->getRetValue() && widths_.changes(function))
      casts.widenDifferences(exit->getRetValue(), function);
    if (const auto* call = dyn_cast<CallExpr>(statement);
        call && call->getDirectCallee() && !isa<CXXOperatorCallExpr>(call))
      for (const auto [argument, parameter] :
           llvm::zip(call->arguments(), call->getDirectCallee()->parameters()))
        if (widths_.changes(parameter)) casts.widenDifferences(argument, function);
    const auto* expression = dyn_cast<Expr>(statement);
    const std::optional<Operation> operation = expression ? asOperation(expression) : std::nullopt;
    if (operation && widths_.grows(expression))
      casts.widenDifferences(
          BinaryOperator::isAssignmentOp(operation->kind) ? operation->right : expression,
          function);
  }

  const ASTContext& context_;
  const AstOrigins& origins_;
  Widths widths_;
  Patch patch_;
  llvm::SetVector<const FunctionDecl*> functions_;
  std::vector<std::pair<const DeclaratorDecl*, Width>> declarations_;
  llvm::DenseMap<const Stmt*, std::vector<const Value*>> pending_;
};

}  // namespace

std::optional<Fix> widenChains(const ASTContext& context, const AstOrigins& origins,
                               std::span<const NarrowChain> chains, Includes& includes) {
  return Widening(context, origins).run(chains, includes);
}

}  // namespace widthlint
