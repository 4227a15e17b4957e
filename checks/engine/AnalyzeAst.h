#pragma once

// Runs the analysis of one file, in the same way for the command, the clang-tidy plugin and the
// editor. It lowers each function, asks the rules' questions of it (Checker.h), plans repairs while
// the syntax tree lives, and leaves a fragment for the link step (FragmentBuilder.h).
//
// AnalyzeTriton.h does the same for Python, and Findings.h turns linked faults into findings.

#include "checks/engine/FragmentBuilder.h"

namespace clang {
class ASTContext;
}

namespace widthlint {

/// Lowers and decides the functions of the main file, and what they reach in headers. The command,
/// the plugin and the editor all come through here. The AST may contain errors.
///
/// The status covers only what the AST shows: a caller that knows of code that the parser dropped
/// adds those gaps.
UnitAnalysis analyzeAst(clang::ASTContext& context, const Settings& settings, Effort& effort,
                        const Focus& focus = {});

}  // namespace widthlint
