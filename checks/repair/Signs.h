#pragma once

// In 32 bits, -1 and 2^32 - 1 are one value, and code relies on that in bounds tests, sentinels and
// differences. In 64 bits they are two. So a repair must know which values may be negative.

#include "checks/repair/Widths.h"

namespace widthlint::repair {

/// What speaks for a negative result, if the expression were computed without wrapping. An
/// ordered scale: greater is stronger evidence.
enum class Negative {
  Never,
  ByFactor,  ///< Only a signed input that is multiplied. Sizes and strides are not negative.
  ByInput,   ///< It is a signed input.
  BySum,     ///< A signed input is added.
  ByDesign,  ///< A difference, a negative constant, or a constant that means one in 32 bits.
};

class Signs {
 public:
  Signs(const Source& source, const Widths& widths) : source_(source), widths_(widths) {}

  Negative of(const clang::Expr* expression);
  /// The same for the value that it will really have: what stays unsigned is never negative.
  Negative held(const clang::Expr* expression);

 private:
  Negative ofOperation(const clang::Expr* expression, const Operation& operation);
  Negative ofDeclaration(const clang::ValueDecl* declaration);
  Negative ofDefinitions(const clang::ValueDecl* declaration);
  Negative byType(clang::QualType type) const;

  const Source& source_;
  const Widths& widths_;
  llvm::DenseMap<TokenId, Negative> known_;
  /// The declarations that are being followed, with their depths, and the least that was met again.
  llvm::DenseMap<TokenId, size_t> open_;
  size_t reentered_ = SIZE_MAX;
  llvm::DenseMap<TokenId, Negative> provisional_;
};

}  // namespace widthlint::repair
