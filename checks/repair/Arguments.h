#pragma once

// The calls' part of the guarantee in Uses.h.

#include "checks/repair/Uses.h"

namespace widthlint::repair {

/// A call or a construction with an argument that has grown.
void adaptArguments(const clang::Expr* expression, const Invocation& call, Purpose purpose,
                    Plan& plan);

/// Whether another overload might take a number of another type at this position.
bool hasRival(const clang::FunctionDecl* function, unsigned position);

/// Whether the call leaves it to the argument at this position to choose the parameter's type.
bool deducesType(const Invocation& call, unsigned position);

}  // namespace widthlint::repair
