#pragma once

#include <memory>

#include "driver/parse/SourceView.h"
#include "driver/parse/branches/Directives.h"
#include "driver/parse/branches/Switches.h"
#include "driver/parse/tokens/Prune.h"
#include "driver/parse/tokens/Repair.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/Error.h"

namespace clang {
class ASTContext;
class CompilerInstance;
class Parser;
}  // namespace clang

namespace widthlint {

class ErrorLog;
class Overrides;

/// What the preprocessor met.
struct Survey {
  std::vector<std::string> missingHeaders;  ///< As spelled; those of the main file come first.
  bool lacksCxxHeader = false;              ///< One of them is in the hidden C++ library.
  HiddenHeaders hiddenHeaders;
  std::vector<Inclusion> inclusions;  ///< Of the project's files; the main file comes first.
};

/// One run of Clang's front end, in steps, so that the tokens can be changed between them.
class Pass {
 public:
  enum class Goal { Ast, Preamble };

  Pass(const Setup& setup, llvm::IntrusiveRefCntPtr<SourceView> view, Goal goal = Goal::Ast);
  ~Pass();

  /// Fails past the limit on size.
  llvm::Error preprocess(const Switches& switches = {});
  const Survey& survey() const { return survey_; }

  /// Spares the names that are `wanted`, and those in wanted macros. Fails past the limit on
  /// nesting. Only the first call counts.
  llvm::Error prune(NameFilter wanted = nullptr);
  /// What is left after pruning.
  const Outline& code() const { return *code_; }
  /// The names that this code and its analysis need from a preamble.
  llvm::StringSet<> usedNames() const;
  const std::vector<llvm::StringRef>& omittedNames() const { return pruned_.omittedNames; }
  clang::Preprocessor& preprocessor() const;

  /// How the flags, the compiler or a third-party header define a macro, as in "F(x) x + 1".
  std::optional<std::string> externalDefinition(llvm::StringRef name) const;

  /// If Clang crashes, gives the last token of `code()` that it read; the pass must then be leaked.
  std::optional<Outline::Index> parse(Repaired repaired);
  clang::ASTContext& context() const;
  const ErrorLog& errors() const { return *errors_; }

  /// The precompiled form of what was parsed, if that was the goal.
  llvm::SmallVector<char, 0> takePrecompiled();

 private:
  class Action;

  llvm::Expected<Tokens> lex();
  void translate(Tokens& tokens) const;
  Outline::Index lastTokenRead() const;

  Goal goal_;
  Language language_;
  bool targetsWindows_;
  std::vector<std::pair<size_t, std::string>> insertions_;
  Survey survey_;
  llvm::StringSet<> impliedNames_;  ///< Contracts and descriptions of functions use these.
  Tokens lexed_;
  Pruned pruned_;
  std::optional<Outline> code_;
  std::vector<clang::Token> parsed_;
  llvm::IntrusiveRefCntPtr<SourceView> view_;
  std::unique_ptr<ErrorLog> errors_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<Overrides> overrides_;
  std::unique_ptr<Action> action_;
  std::unique_ptr<clang::Parser> parser_;
};

}  // namespace widthlint
