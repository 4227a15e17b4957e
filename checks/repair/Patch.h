#pragma once

#include "checks/repair/Source.h"

namespace widthlint::repair {

/// Bytes of a project file.
struct Span {
  clang::FileID file;
  unsigned begin = 0;
  unsigned end = 0;
  bool inMacroBody = false;
  /// If that macro is written out: a token of this expansion of its body.
  clang::SourceLocation inlined;
};

/// Where the tokens are written, if that is in one piece and in the project.
std::optional<Span> spanOf(clang::SourceRange tokens, const Source& source);
llvm::StringRef textOf(const Span& span, const Source& source);

/// Collects the edits of one fix, in any order, and spells them in the file's language.
class Patch {
 public:
  explicit Patch(const Source& source) : source_(source) {}

  void replace(const Span& span, std::string text);
  /// Replaces a type and keeps the qualifiers written inside it.
  void retype(clang::SourceRange type, const std::string& name);
  /// Edits inside the expression are kept. A later cast takes the place of an earlier one.
  void cast(const clang::Expr* expression, const std::string& type);
  /// Leaves `inner` of `outer`, with its edits.
  void unwrap(const Span& outer, const Span& inner);

  /// The fix may be wrong for code that was not seen.
  void markUnsafe(std::string reason);
  /// It is, unless the project's other files do not mind the change to `name`.
  void markShared(std::string reason, const std::string& name, const SharedName& shared);
  /// The fix would be wrong or incomplete, so there is none.
  void refuse(std::string reason);
  bool isRefused() const { return !refusal_.empty(); }

  Repair finish() &&;

 private:
  /// One copy of a file's text: its own, or that of a macro's body at one use.
  using Text = std::pair<clang::FileID, TokenId>;
  struct Change {
    unsigned end;
    std::string text;
  };
  /// An edit that contains others.
  struct Wrap {
    Span span;
    std::optional<Span> inner;
    std::string prefix;
    std::string suffix;
    clang::SourceLocation expansion;  ///< It writes this use of a macro out.
  };

  Text keyOf(const Span& span) const;
  /// The span's text with the edits inside it, which are withdrawn.
  std::string takeText(const Span& span);
  void apply(const Wrap& wrap);
  void noteMacro(const Span& span);

  const Source& source_;
  std::map<Text, std::map<unsigned, Change>> changes_;
  std::map<std::tuple<Text, unsigned, unsigned, int>, Wrap> wraps_;
  Fix fix_;
  std::optional<std::string> sharedBecause_;
  std::string refusal_;
};

}  // namespace widthlint::repair
