#pragma once

#include "checks/repair/Widths.h"

namespace widthlint {

/// Keeps the other uses of widened values in `body` compiling and meaning what they meant: the
/// arguments of `min` stay alike, and `printf`, `asm` and braces get the type that they had.
void adaptUses(const clang::Stmt* body, const clang::ASTContext& context, Widths& widths,
               Patch& patch);

}  // namespace widthlint
