#include "driver/probe/prepare/Printer.h"

#include "driver/probe/chain/ChainSource.h"
#include "driver/probe/kernel/Pruning.h"

namespace widthlint::probing {

using namespace clang;

namespace {

/// For an `extern` array of unknown length: one entry for each value of a byte.
constexpr const char* kUnknownLength = "256";

/// Statements are told apart by their tokens, since those that Clang rejected are not in the AST.
class Printer {
 public:
  Printer(const Code& code, const Insertions& insertions, const Essentials& essentials)
      : code_(code), insertions_(insertions), essentials_(essentials) {}

  std::string print(const Piece& piece) {
    mark(piece);
    text_ = "\n// " + commentSafe(code_.placeOf(piece.span.first)) + "\n";
    std::string closing;
    std::string opening;
    for (const DeclContext* scope = piece.declaration->getLexicalDeclContext(); scope;
         scope = scope->getLexicalParent()) {
      const auto* space = dyn_cast<NamespaceDecl>(scope);
      if (!space || space->isAnonymousNamespace()) continue;
      opening.insert(0, (space->isInline() ? "inline namespace " : "namespace ") +
                            space->getNameAsString() + " { ");
      closing += "}";
    }
    text_ += opening;
    for (int at = piece.span.first; at <= piece.span.last; ++at) at = printToken(at);
    return text_ + closing + "\n";
  }

 private:
  /// Returns the last token that it dealt with.
  int printToken(int at) {
    if (const auto omitted = omitted_.find(at); omitted != omitted_.end()) return omitted->second;
    text_ += textAt(layout_.before, at);
    if (const std::optional<StringRef> pragma = code_.unrollingOf(at))
      text_ += "\n" + pragma->str() + (code_.spaceBefore(at).starts_with('\n') ? "" : "\n");
    text_ += code_.spaceBefore(at) + textAt(insertions_.before, at);
    if (const std::optional<StringRef> qualifier = cudaQualifierAt(code_, at)) {
      // The code was read as the device's, so the host cannot compile it.
      if (*qualifier != "host") text_ += "__" + qualifier->str() + "__";
      at += kQualifierTokens - 1;
    } else if (code_[at] == "__attribute__" && code_[at + 3] == "launch_bounds") {
      at = code_.partner(at + 1);  // The probe has its own, and these may name unknown macros.
    } else {
      text_ += spellingOf(at);
    }
    text_ += textAt(insertions_.after, at) + textAt(layout_.after, at);
    return at;
  }

  StringRef spellingOf(int at) const {
    if (code_.isAnyOf(at, {"private", "protected"})) return "public";
    if (code_[at + 1] != "." || code_.isAnyOf(at - 1, {".", "->", "::"})) return code_[at];
    if (code_[at] == "blockIdx") return "widthlint::blockIndex()";
    return code_[at] == "gridDim" ? "widthlint::gridSize()" : code_[at];
  }

  static std::string textAt(const std::map<int, std::string>& texts, int at) {
    const auto found = texts.find(at);
    return found == texts.end() ? "" : found->second;
  }

  bool isEssential(Span span) const {
    return llvm::any_of(essentials_.tokens, [&](int at) { return span.contains(at); });
  }

  void mark(const Piece& piece) {
    if (piece.isHostOnly) {
      omitted_[piece.span.first] = piece.span.last;
      return;
    }
    if (!isEssential(piece.span)) layout_.wrap(piece.span, optionalStart(), optionalEnd());
    if (piece.declaration->getAsFunction() && code_[piece.span.last] == "}")
      markBlock(code_.partner(piece.span.last));
    if (const auto* variable = dyn_cast<VarDecl>(piece.declaration))
      defineHere(*variable, piece.span);
    if (!piece.members.empty() && code_[piece.members.front().span.first - 1] == "{")
      layout_.after[piece.members.front().span.first - 1] = "\n public:";
    for (const Piece& member : piece.members) mark(member);
  }

  /// A device variable of another file becomes one of this file, and holds zeros.
  void defineHere(const VarDecl& variable, Span span) {
    if (variable.getDefinition() || variable.hasAttr<CUDASharedAttr>() ||
        variable.getType().isConstant(code_.context()))
      return;
    for (int at = span.first; at < span.last; ++at) {
      if (code_[at] == "extern") omitted_[at] = at;
      if (code_[at] == "[" && code_[at + 1] == "]") layout_.after[at] = kUnknownLength;
    }
  }

  bool opensBlock(int at) const {
    return code_[at] == "{" &&
           code_.isAnyOf(at - 1, {")", "else", "do", "{", "}", ";", ":", "mutable", "]"});
  }

  int endOfStatement(int first, int limit) const {
    const bool isCompound = code_.isAnyOf(first, {"if", "for", "while", "switch", "{"});
    for (int at = first; at < limit; ++at) {
      const bool closesBlock = isCompound && opensBlock(at);
      at = std::max(at, code_.partner(at));
      if ((code_[at] == ";" || closesBlock) && code_[at + 1] != "else") return at;
    }
    return limit - 1;
  }

  bool changes(int at) const {
    const StringRef next = code_[at + 1];
    const bool assigns = next.ends_with("=") && !code_.isAnyOf(at + 1, {"==", "!=", "<=", ">="});
    return assigns || code_.isAnyOf(at + 1, {"++", "--"}) || code_.isAnyOf(at - 1, {"++", "--"});
  }

  /// Whether the flagged expression would be reached in the same way without the statement.
  bool isOptional(Span statement) const {
    for (int at = statement.first; at <= statement.last; ++at)
      if (code_.isAnyOf(at, {"return", "break", "continue", "goto", "case", "default"}) ||
          (essentials_.variables.contains(code_[at]) && changes(at)))
        return false;
    return !isEssential(statement);
  }

  void markBlock(int open) {
    const int close = code_.partner(open);
    for (int first = open + 1; first < close;) {
      const Span statement{first, endOfStatement(first, close)};
      if (isOptional(statement))
        layout_.wrap(statement, optionalStart(commentSafe(code_.placeOf(first))), optionalEnd());
      for (int at = first; at <= statement.last; ++at) {
        if (!opensBlock(at)) continue;
        markBlock(at);
        at = code_.partner(at);
      }
      first = statement.last + 1;
    }
  }

  const Code& code_;
  const Insertions& insertions_;
  const Essentials& essentials_;
  Insertions layout_;
  std::map<int, int> omitted_;
  std::string text_;
};

}  // namespace

std::string printPieces(const Code& code, ArrayRef<const Piece*> pieces,
                        const Insertions& insertions, const Essentials& essentials) {
  Printer printer(code, insertions, essentials);
  std::string text;
  for (const Piece* piece : pieces) text += printer.print(*piece);
  return text;
}

}  // namespace widthlint::probing
