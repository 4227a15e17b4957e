#pragma once

#include "checks/repair/Widths.h"

namespace widthlint {

/// Gives a variable, parameter, field or result its 64-bit type, wherever it is declared. Its own
/// type is replaced, never an alias or a template argument that other code shares. `widths` must
/// already know every declaration that changes.
void widenDeclaration(const clang::DeclaratorDecl* declaration, Width width, const Widths& widths,
                      Patch& patch);

/// Guards against writing a fixed 64-bit type where a template also serves other kinds of number.
void checkTemplateType(clang::QualType type, const clang::FunctionDecl* function, Patch& patch);

}  // namespace widthlint
