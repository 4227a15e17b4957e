#pragma once

// An edit in the body of a header's macro reaches code that this file never sees. A short macro is
// written out where it is used instead, and the edit goes into that copy.

#include "checks/frontend/clang/Origins.h"

namespace widthlint::repair {

/// The bytes from `begin` to `end` of some file.
struct Extent {
  unsigned begin = 0;
  unsigned end = 0;
};

struct Macro {
  Extent body;
  std::vector<std::string> parameters;
};

/// Identifies a token as written, in all instantiations and expansions that one edit would change.
using TokenId = uint64_t;
/// The same for an expression.
using Place = std::pair<TokenId, TokenId>;

class Macros {
 public:
  Macros(const clang::ASTContext& context, const AstOrigins& origins)
      : context_(context), sources_(context.getSourceManager()), origins_(origins) {}

  TokenId tokenIdOf(clang::SourceLocation token) const;
  /// A function's declarations, and its parameters', all have the id of its definition.
  TokenId tokenIdOf(const clang::Decl* declaration) const;
  Place placeOf(const clang::Expr* expression) const;

  /// Whether it is a macro's argument that also names the variable which the macro declares.
  bool declaresItself(const clang::Expr* expression) const;

  /// The macro in whose body `token` is, if this use of it is to be written out.
  const Macro* inlinedAt(clang::SourceLocation token) const;

  /// The arguments in the text of a macro's use.
  std::vector<Extent> argumentsIn(clang::FileID file, Extent use) const;
  /// `body` on one line, with `arguments` in the place of the parameters.
  std::string expand(const Macro& macro, const std::string& body,
                     llvm::ArrayRef<std::string> arguments) const;

 private:
  std::optional<Macro> read(clang::SourceLocation body) const;

  const clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  const AstOrigins& origins_;
  mutable std::map<clang::SourceLocation, std::optional<Macro>> byBody_;
};

/// A token without preprocessing.
struct RawToken {
  llvm::StringRef text;
  unsigned offset = 0;
  bool isWord = false;
  bool isInDirective = false;
};
/// `code` must be followed by a NUL byte.
std::vector<RawToken> rawTokensOf(llvm::StringRef code, const clang::LangOptions& language);

/// Whether other files may include this one.
bool isHeader(clang::FileID file, const clang::SourceManager& sources);

}  // namespace widthlint::repair
