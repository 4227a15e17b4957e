#pragma once

// A repair checks the uses that the syntax tree has. This looks for those that it has not: in a
// branch of an `#if` that was not taken, in a type, in other files, and in the bytes of a struct.

#include "checks/repair/Plan.h"

namespace widthlint::repair {

/// Refuses the plan, or marks it, if others see that `declaration` changes.
void checkVisibility(const clang::DeclaratorDecl* declaration, Plan& plan);

/// The other side of that: the functions that the main file names, and would call as before if the
/// fix of another file made their `int` parameters 64-bit.
std::set<std::string> indifferentCallsOf(const Source& source);

}  // namespace widthlint::repair
