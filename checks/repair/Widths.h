#pragma once

#include "checks/repair/Patch.h"

namespace widthlint {

/// A built-in operator, or what stands for one in a template.
struct Operation {
  clang::BinaryOperatorKind kind;
  const clang::Expr* left;
  const clang::Expr* right;
};
std::optional<Operation> asOperation(const clang::Expr* expression);

/// The expression without parentheses and implicit nodes.
const clang::Expr* bare(const clang::Expr* expression);
/// The variable, field or function that the expression reads or calls, if it is known.
const clang::ValueDecl* declarationOf(const clang::Expr* expression);
/// `min`, `max` or `clamp`, whose arguments must be of one type.
bool isSelection(const clang::CallExpr* call);
llvm::ArrayRef<clang::TemplateArgumentLoc> writtenTemplateArguments(const clang::CallExpr* call);
/// Visits operands before the expressions that use them.
void forEachStatement(const clang::Stmt* root, llvm::function_ref<void(const clang::Stmt*)> visit);

/// Predicts the widths of expressions once a patch is applied. Nodes are known by where they are
/// spelled, so a change holds for a template and all its instantiations.
class Widths {
 public:
  explicit Widths(const clang::ASTContext& context) : context_(context) {}

  /// False if the change was already made.
  bool change(const clang::ValueDecl* declaration, Width width);
  bool change(const clang::Expr* expression, Width width);

  bool changes(const clang::ValueDecl* declaration) const;
  Width before(const clang::Expr* expression) const { return of(expression, false); }
  Width after(const clang::Expr* expression) const { return of(expression, true); }
  bool grows(const clang::Expr* expression) const {
    return before(expression) == Width::Narrow && after(expression) != Width::Narrow;
  }

 private:
  using Place = std::pair<clang::SourceLocation, clang::SourceLocation>;

  Width of(const clang::Expr* expression, bool patched) const;
  Width ofDeclaration(const clang::ValueDecl* declaration) const;
  Width ofType(clang::QualType type) const;
  clang::SourceLocation placeOf(const clang::ValueDecl* declaration) const;
  Place placeOf(const clang::Expr* expression) const;

  const clang::ASTContext& context_;
  std::map<clang::SourceLocation, Width> declarations_;
  std::map<std::string, Width> fields_;
  std::map<Place, Width> expressions_;
  /// Remembers the `auto` variables that were followed since the last change.
  mutable llvm::DenseMap<const clang::VarDecl*, Width> deduced_;
};

}  // namespace widthlint
