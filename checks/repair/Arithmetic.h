#pragma once

// The operators' part of the guarantee in Uses.h.

#include "checks/repair/Uses.h"

namespace widthlint::repair {

/// An operator or a `?:` with an operand that has grown.
void adaptArithmetic(const clang::Expr* expression, Purpose purpose, Plan& plan);

/// `min`, `max` and their kin, which read whole numbers and need them in one type.
void adaptSelection(const clang::Expr* call, llvm::ArrayRef<const clang::Expr*> arguments,
                    Purpose purpose, Plan& plan);

/// A compound assignment to a variable that has grown.
void adaptUpdate(const clang::Expr* assignment, const Operation& operation, Purpose purpose,
                 Plan& plan);

}  // namespace widthlint::repair
