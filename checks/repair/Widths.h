#pragma once

#include "checks/repair/Source.h"

namespace widthlint::repair {

/// An ordered scale, that of C's conversions: an operation has the greatest width of its operands.
enum class Width { Narrow, Signed, Unsigned };

/// Predicts the widths of expressions once a patch is applied. Nodes are known by where they are
/// spelled, so a change holds for a template and all its instantiations.
class Widths {
 public:
  explicit Widths(const Source& source) : source_(source) {}

  /// False if the change was already made.
  bool change(const clang::ValueDecl* declaration, Width width);
  /// The expression is cast to `width`.
  bool change(const clang::Expr* expression, Width width);

  bool changes(const clang::ValueDecl* declaration) const;
  /// `Narrow` for a declaration that stays as it is. An `auto` variable follows its initializer.
  Width after(const clang::ValueDecl* declaration) const;
  Width before(const clang::Expr* expression) const { return of(expression, false); }
  Width after(const clang::Expr* expression) const { return of(expression, true); }
  bool grows(const clang::Expr* expression) const {
    return before(expression) == Width::Narrow && after(expression) != Width::Narrow;
  }
  std::optional<Width> castOf(const clang::Expr* expression) const;
  Width ofType(clang::QualType type) const;
  size_t changeCount() const { return changeCount_; }

 private:
  Width of(const clang::Expr* expression, bool patched) const;

  const Source& source_;
  llvm::DenseMap<TokenId, Width> declarations_;
  llvm::StringMap<Width> fields_;
  llvm::DenseMap<Place, Width> expressions_;
  size_t changeCount_ = 0;
  /// Remembers the `auto` variables that were followed since the last change.
  mutable llvm::DenseMap<const clang::ValueDecl*, Width> deduced_;
};

}  // namespace widthlint::repair
