#pragma once

#include "driver/parse/Gaps.h"
#include "driver/parse/Preamble.h"

namespace clang {
class ASTContext;
class Token;
}  // namespace clang

namespace widthlint {

struct ParseRequest {
  Setup setup;
  llvm::StringRef text;  ///< Of the main file; a NUL byte must follow it.
  bool mayGuessFlags = true;
  const ProjectIndex& project;
  Preambles& preambles;
  Accesses& accesses;
  /// If given, it gets the project's tokens, pruned but not repaired, before `use` is called.
  std::vector<clang::Token>* projectTokens = nullptr;
};

/// Reads the main file as far as it can be read, and hands the AST to `use` while it lives. Fails
/// only past the limits on size and nesting.
llvm::Expected<Gaps> parse(ParseRequest request, llvm::function_ref<void(clang::ASTContext&)> use);

}  // namespace widthlint
