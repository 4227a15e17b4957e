#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
}

namespace widthlint {

class SourceView;
struct Setup;

/// What kept the AST from showing all of the code.
struct Gaps {
  std::vector<std::string> missingHeaders;  ///< As spelled, in order of appearance.
  std::string firstError;                   ///< Of those in the main file, with its line.
  unsigned errors = 0;
};

/// Reads the main file as far as it can be read, and hands the AST to `use` while it lives.
Gaps parse(const Setup& setup, SourceView& view, llvm::function_ref<void(clang::ASTContext&)> use);

}  // namespace widthlint
