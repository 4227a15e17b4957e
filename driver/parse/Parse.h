#pragma once

// Reads one file in as many passes as it needs: again after errors that can be learned from, and
// again for the branches of `#if` that the first pass skipped.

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
  /// If the flags select a build that shows no code, the first pass may take another.
  bool mayGuessFlags = true;
  const ProjectIndex& project;
  Preambles& preambles;
  Accesses& accesses;
  /// Also read the branches of `#if` that the first pass skips, in further passes.
  bool readsAllBranches = true;
  /// If given, it gets the project's tokens, pruned but not repaired, before `use` is called.
  std::vector<clang::Token>* projectTokens = nullptr;
  /// Without `readsAllBranches`: a line of the main file that the one pass should show, or 0.
  unsigned wantedLine = 0;
  Focus wantedLines;  ///< Unless empty, only the branches that overlap these are read.
  /// Asked before each further pass. The branches that are left are gaps.
  std::function<bool()> hasBudget = [] { return true; };
};

/// One way through the `#if` directives of the main file.
struct Variant {
  bool isFirst = true;  ///< As a rule, the one that the flags select.
  /// The lines that no earlier variant showed. Empty if any function may read otherwise, as when a
  /// branch defines a type or a macro.
  Focus lines;
  bool mayHaveOthers = false;  ///< Set for the first.
};

struct UnitAnalysis;

/// Adds the analysis of one variant to those before it.
void addPass(UnitAnalysis pass, const Variant& variant, UnitAnalysis& unit);

using UseAst = llvm::function_ref<void(clang::ASTContext&, const Variant&)>;

/// Reads the main file as far as it can be read, and hands the AST to `use` while it lives. Fails
/// only past the limits on size and nesting.
llvm::Expected<Gaps> parse(ParseRequest request, UseAst use);

}  // namespace widthlint
