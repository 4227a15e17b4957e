#pragma once

// Makes arithmetic 64-bit with as few casts as it takes.

#include "checks/repair/Plan.h"

namespace widthlint::repair {

/// Casts one operand, unless one is already wide. Give it inner operations first.
void widenOperation(const clang::Expr* operation, Plan& plan);

/// The local variables among the factors of an operation. One wider declaration of any of them
/// would do for its cast.
std::vector<const clang::VarDecl*> factorsOf(const clang::Expr* operation);

/// Undoes a written truncation: the cast goes, or casts to 64 bits. Nothing to do for an implicit
/// one.
void widenConversion(const clang::Expr* conversion, Plan& plan);

/// In `int64_t n = (int64_t)(a * b)`, the cast moves to the operand.
void dropLateCast(const clang::Expr* initializer, Plan& plan);

/// Whether truncating this wide value to `bits` is meant: its other bits are read too, or it was
/// put together from parts.
bool holdsSeveralValues(const clang::Expr* value, unsigned bits, const Source& source);

}  // namespace widthlint::repair
