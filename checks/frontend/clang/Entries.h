#pragma once

// Chooses where the analysis of a file starts, and for a template, in which instantiations.

#include "checks/frontend/clang/Unit.h"

namespace widthlint {

/// The functions that the main file defines, as written, with callers before their callees.
std::vector<const clang::FunctionDecl*> functionsOfMainFile(const clang::ASTContext& context);

/// Keeps the functions that have a part in `focus`, and those that lead to them.
void keepFunctionsReaching(const Focus& focus,
                           std::vector<const clang::FunctionDecl*>& callersFirst);

/// The forms in which to analyze a function that nothing visible calls: each instantiation with
/// other widths, constants or element sizes, or the function as written if there is none. One with
/// too many joins `Unit::cutOff`.
std::vector<const clang::FunctionDecl*> instantiationsToAnalyze(const clang::FunctionDecl* function,
                                                                Unit& unit);

/// The same for the project's templates that the file instantiates explicitly.
std::vector<const clang::FunctionDecl*> explicitInstantiations(Unit& unit);

}  // namespace widthlint
