#pragma once

#include <map>
#include <set>

#include "checks/frontend/clang/Origins.h"
#include "checks/model/Finding.h"

namespace widthlint {

/// In the order of C's conversions: an operation has the greatest width of its operands.
enum class Width { Narrow, Signed, Unsigned };

/// Bytes of a project file.
struct Span {
  clang::FileID file;
  unsigned begin = 0;
  unsigned end = 0;
  bool inMacroBody = false;
};

/// The `#include` that a file needs for some types, or none. All fixes in a unit share these,
/// since finding one reads the whole file.
using Includes = std::map<std::pair<clang::FileID, std::set<std::string>>, std::optional<Edit>>;

/// Collects the edits of one fix, in the spelling of the file's language.
class Patch {
 public:
  Patch(const clang::ASTContext& context, const AstOrigins& origins)
      : context_(context), sources_(context.getSourceManager()), origins_(origins) {}

  /// Where the tokens are written, if that is in one piece and in the project.
  std::optional<Span> spanOf(clang::SourceRange tokens) const;
  llvm::StringRef originalText(const Span& span) const;
  /// Whether other files may include the one that holds `location`.
  bool isInHeader(clang::SourceLocation location) const;

  /// The 64-bit type's name, which the finished fix makes known in `file`.
  std::string typeName(Width width, clang::FileID file);

  void replace(const Span& span, std::string text);
  /// Replaces a type and keeps the qualifiers written inside it.
  void retype(clang::SourceRange type, Width width);
  /// Earlier edits inside the expression are kept.
  void cast(const clang::Expr* expression, Width width);
  void cast(const clang::Expr* expression, const std::string& type);
  /// Leaves `inner` of `outer`, with its earlier edits.
  void unwrap(const Span& outer, const Span& inner);

  void markUnsafe(std::string reason);
  /// The fix would be wrong or incomplete, so there is none.
  void refuse() { isRefused_ = true; }

  std::optional<Fix> finish(Includes& includes) &&;

 private:
  struct Change {
    unsigned end;
    std::string text;
  };

  /// The span's text with the edits inside it, which are withdrawn.
  std::string takeText(const Span& span);
  std::optional<Edit> includeFor(clang::FileID file, const std::set<std::string>& types) const;
  std::string pathOf(clang::FileID file) const;

  const clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  const AstOrigins& origins_;
  std::map<clang::FileID, std::map<unsigned, Change>> changes_;
  std::map<clang::FileID, std::set<std::string>> typesNamed_;
  std::string unsafeBecause_;
  bool isRefused_ = false;
};

/// Whether the expression needs no parentheses as the operand of a cast or of arithmetic.
bool bindsTightly(const clang::Expr* expression);

}  // namespace widthlint
