#pragma once

#include "checks/repair/Source.h"

namespace widthlint::repair {

/// The statements from a function's body down to one inside it, through any lambdas.
using Path = std::vector<const clang::Stmt*>;

/// What host code can name just before a statement, and rely on until that statement has run.
class Scope {
 public:
  /// `function` holds the last statement of `path`.
  Scope(const clang::FunctionDecl* function, const Path& path, const Source& source);

  /// The variable's name, if it is visible and never changes.
  std::optional<std::string> nameOf(const clang::ValueDecl* variable) const;
  /// The expression's text, if it has no effect and all its variables have names. Those of the
  /// statement itself need only be visible.
  std::optional<std::string> textOf(const clang::Expr* expression, bool isInStatement) const;

 private:
  bool isVisible(const clang::ValueDecl* variable) const;
  bool isRepeatable(const clang::Expr* expression, bool isInStatement) const;

  const Source& source_;
  llvm::StringMap<const clang::ValueDecl*> names_;
};

/// Empty if `statement` is not in the function or in one around it.
Path pathTo(const clang::Stmt* statement, const clang::FunctionDecl* function);

}  // namespace widthlint::repair
