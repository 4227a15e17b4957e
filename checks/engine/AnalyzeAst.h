#pragma once

#include "checks/model/Settings.h"

namespace clang {
class ASTContext;
}

namespace widthlint {

struct Linkage;

/// Runs every check on the functions of the main file, and on what they reach in headers. The
/// command, the plugin and the editor all come through here. The AST may contain errors.
///
/// The status covers only what the AST shows: a caller that knows of missing headers or of code
/// that the parser dropped lowers it. With a `linkage`, calls between files are summarized.
UnitReport analyzeAst(clang::ASTContext& context, const Settings& settings, const Focus& focus = {},
                      Linkage* linkage = nullptr);

}  // namespace widthlint
