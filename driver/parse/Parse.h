#pragma once

#include "driver/parse/Gaps.h"
#include "driver/parse/Preamble.h"

namespace clang {
class ASTContext;
}

namespace widthlint {

struct ParseRequest {
  Setup setup;
  llvm::StringRef text;  ///< Of the main file; a NUL byte must follow it.
  bool mayGuessFlags = true;
  const ProjectIndex& project;
  Preambles& preambles;
  Accesses& accesses;
};

/// Reads the main file as far as it can be read, and hands the AST to `use` while it lives. Fails
/// only past the limits on size and nesting.
llvm::Expected<Gaps> parse(ParseRequest request, llvm::function_ref<void(clang::ASTContext&)> use);

}  // namespace widthlint
