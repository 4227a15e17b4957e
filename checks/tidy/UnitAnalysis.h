#pragma once

// Runs widthlint inside clang-tidy, on the AST that clang-tidy has built. The plugin sees one
// translation unit at a time, so it links that file alone. Module.cpp registers the checks, and
// reports the findings as diagnostics with fix-its.

#include "checks/model/Settings.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/Support/Error.h"

namespace clang {
class ASTContext;
}

namespace widthlint {

/// What the user asked of clang-tidy, on top of .widthlint.yaml.
struct TidyRequest {
  std::set<std::string> disabledChecks;
  std::optional<Level> level;
};

/// The findings that users should see. Fails if the configuration is unreadable.
llvm::Expected<UnitReport> analyzeForTidy(clang::ASTContext& context, const TidyRequest& request);

/// These are invalid for a file that is no part of the translation unit.
clang::CharSourceRange rangeOf(const Site& site, const clang::SourceManager& sources);
clang::CharSourceRange rangeOf(const Edit& edit, const clang::SourceManager& sources);

}  // namespace widthlint
