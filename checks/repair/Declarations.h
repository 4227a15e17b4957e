#pragma once

#include "checks/repair/Plan.h"

namespace widthlint::repair {

/// Plans a wider type for a variable, parameter, field or result, and for whatever else the same
/// edit would widen.
void planDeclaration(const clang::DeclaratorDecl* declaration, Plan& plan);

/// Writes the planned types, wherever they are declared. A declaration's own type is replaced,
/// never an alias or a template argument that other code shares.
void writeDeclarations(Plan& plan);

}  // namespace widthlint::repair
