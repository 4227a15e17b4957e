#pragma once

#include "checks/frontend/clang/Unit.h"

namespace widthlint {

/// The functions that the main file defines, as written, with callers before their callees.
std::vector<const clang::FunctionDecl*> functionsOfMainFile(const clang::ASTContext& context);

/// Keeps the functions that have a part in `focus`, and those that lead to them.
void keepFunctionsReaching(const Focus& focus,
                           std::vector<const clang::FunctionDecl*>& callersFirst);

/// The forms in which to analyze a function that nothing visible calls: one instantiation for each
/// choice of integer widths, or the function as written if there is none.
std::vector<const clang::FunctionDecl*> formsOf(const clang::FunctionDecl* function);

/// Whether only its own project can use the function, and only by writing its name.
bool isPrivate(const clang::FunctionDecl* function);

/// Templates of the project's headers that the main file instantiates explicitly.
std::vector<const clang::FunctionDecl*> explicitInstantiations(Unit& unit);

}  // namespace widthlint
