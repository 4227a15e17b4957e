#pragma once

#include "checks/repair/Widths.h"

namespace widthlint {

/// Makes arithmetic 64-bit with as few casts as it takes.
class Casts {
 public:
  /// `prefersUnsigned` says that the results go to unsigned variables.
  Casts(Widths& widths, Patch& patch, bool prefersUnsigned)
      : widths_(widths), patch_(patch), prefersUnsigned_(prefersUnsigned) {}

  /// Casts one operand, unless one is already wide. Give it inner operations first.
  void widenOperation(const clang::Expr* operation, bool isSigned,
                      const clang::FunctionDecl* function);

  /// Undoes a written cut: the cast goes, or casts to 64 bits. Nothing to do for an implicit one.
  void widenConversion(const clang::Expr* conversion, Width width,
                       const clang::FunctionDecl* function);

  /// `threadIdx.x - 1` wraps, and is right again once cut to `int`. Where `expression` becomes
  /// wide, such differences in it must become wide too.
  void widenDifferences(const clang::Expr* expression, const clang::FunctionDecl* function);

 private:
  /// The operand whose cast is the least intrusive; null if none can be edited.
  const clang::Expr* chooseOperand(const clang::Expr* expression, int& cost) const;

  Widths& widths_;
  Patch& patch_;
  bool prefersUnsigned_;
};

}  // namespace widthlint
