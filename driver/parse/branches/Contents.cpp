// Tells which branches of the main file are worth a pass, and which could hide a fault in another
// branch if both were switched on at once. Branches need not balance their braces, so this works
// on statements and their pieces, as `;`, `{`, `}` and the directives divide them.

#include "driver/parse/branches/Contents.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;

template <typename... Kinds>
bool has(Lexemes code, Kinds... kinds) {
  return llvm::any_of(code, [&](const Lexeme& lexeme) { return lexeme.is(kinds...); });
}

bool hasWord(Lexemes code, std::initializer_list<StringRef> words) {
  return llvm::any_of(code,
                      [&](const Lexeme& lexeme) { return llvm::is_contained(words, lexeme.text); });
}

bool isCall(Lexemes code) {
  return code.size() > 1 && code[0].is(tok::identifier) && code[1].is(tok::l_paren) &&
         !code[0].text.starts_with("__") &&
         !hasWord(code.take_front(), {"static_assert", "_Pragma"});
}

bool mayBeGuard(Lexemes statement) {
  return isCall(statement) && statement[0].text != "for" &&
         has(statement, tok::less, tok::lessequal, tok::greater, tok::greaterequal) &&
         !hasWord(statement, {"threadIdx"});
}

/// Whether the text of a macro, an alias or a variable may stand for an integer or its type.
bool mayDefineInteger(Lexemes text, bool mayBeName) {
  if (llvm::any_of(text, namesIntegerType) || holdsArithmetic(text)) return true;
  if (hasWord(text, {"float", "double", "half", "bool", "void", "__attribute__", "__declspec",
                     "__device__", "__host__", "inline", "__restrict__", "_Pragma"}))
    return false;
  return has(text, tok::numeric_constant) || (mayBeName && has(text, tok::identifier));
}

class ContentReader {
 public:
  explicit ContentReader(const Directives& directives)
      : directives_(directives), contents_(directives.branches.size()) {}

  std::vector<Content> read() {
    countUses(directives_.code);
    countUses(directives_.namesInHeaders);
    for (const Directive& directive : directives_.all) readMacro(directive);
    readCode();
    for (const auto& [branch, name] : definitions_)
      if (uses_[name] > 0) contents_[branch].matters = contents_[branch].defines = true;
    for (const auto& [branch, content] : llvm::zip(directives_.branches, contents_))
      if (branch.isImplied) content.matters = content.function && contents_[branch.previous].guards;
    return std::move(contents_);
  }

 private:
  struct Nesting {
    int depth = 0;     ///< Of braces, counted from the outermost body.
    int function = 0;  ///< The number of that body.
    bool opensBody = false;
  };

  void countUses(Lexemes code) {
    for (const Lexeme& lexeme : code)
      if (lexeme.is(tok::identifier)) ++uses_[lexeme.text];
  }

  void readMacro(const Directive& directive) {
    if (directive.kind != Directive::Kind::Define) return;
    countUses(directive.macro.body);
    if (holdsArithmetic(directive.macro.body)) computingMacros_.insert(directive.name);
    if (mayDefineInteger(directive.macro.body, /*mayBeName=*/true))
      definitions_.emplace_back(directive.branch, directive.name);
  }

  void readCode() {
    const Lexemes code = directives_.code;
    for (size_t first = 0, at = 0; at < code.size(); ++at) {
      const int branch = directives_.branchOfCode[at];
      const bool endsBranch = at + 1 == code.size() || directives_.branchOfCode[at + 1] != branch;
      if (!endsBranch && !code[at].is(tok::semi, tok::l_brace, tok::r_brace)) continue;
      enterBranchesUpTo(first);
      const Lexemes piece = code.slice(first, at + 1 - first);
      first = at + 1;
      if (nesting_.depth > 0)
        readStatement(piece, contents_[branch]);
      else
        readDeclaration(piece, branch, endsBranch);
      follow(piece);
    }
  }

  /// Each branch of an `#if` starts from the nesting that the first one found.
  void enterBranchesUpTo(size_t at) {
    const std::vector<Branch>& branches = directives_.branches;
    for (; entered_ < std::ssize(branches) && branches[entered_].firstLexeme <= at; ++entered_) {
      nesting_ = nestingBefore_.try_emplace(branches[entered_].first, nesting_).first->second;
      contents_[entered_].function = nesting_.depth > 0 ? nesting_.function : 0;
    }
  }

  void follow(Lexemes piece) {
    nesting_.opensBody |= has(piece, tok::l_paren, tok::equal) && !hasWord(piece, {"namespace"});
    if (piece.back().is(tok::l_brace) && (nesting_.depth > 0 || nesting_.opensBody)) {
      if (nesting_.depth == 0) nesting_.function = ++functions_;
      ++nesting_.depth;
    }
    if (piece.back().is(tok::r_brace) && nesting_.depth > 0) --nesting_.depth;
    if (piece.back().is(tok::semi, tok::l_brace, tok::r_brace)) nesting_.opensBody = false;
  }

  void readStatement(Lexemes piece, Content& content) const {
    const bool isOperand = !has(piece, tok::semi, tok::l_brace, tok::r_brace) &&
                           has(piece, tok::identifier, tok::numeric_constant) &&
                           piece.back().text != "else";
    content.hasStatements = true;
    content.matters |=
        isOperand || mayBearOnIndices(piece) || computingMacros_.contains(piece.front().text);
    content.guards |= mayBeGuard(piece);
    content.widens |= llvm::any_of(piece, namesWideType);
  }

  void readDeclaration(Lexemes piece, int branch, bool endsBranch) {
    Content& content = contents_[branch];
    const Lexemes head = piece.take_until([](const Lexeme& lexeme) {
      return lexeme.is(tok::equal, tok::l_square, tok::semi, tok::r_brace);
    });
    if (head.empty()) return;
    const bool isInstantiation =
        head.size() > 1 && head[0].text == "template" && !head[1].is(tok::less);
    if (isInstantiation || isCall(head)) {
      content.matters = true;
      content.defines |= isInstantiation;
    } else if (!piece.back().is(tok::semi, tok::r_brace)) {
      // The head of a function that goes on after the `#endif`, or some of its parameters.
      if (endsBranch && llvm::any_of(piece, namesIntegerType))
        content.matters = content.defines = true;
    } else if (!has(head, tok::l_paren) && head[0].text != "template") {
      readDefinition(piece, head.back().text, branch);
    }
  }

  void readDefinition(Lexemes piece, StringRef name, int branch) {
    --uses_[name];
    const bool isImport = piece[0].text == "using" && !has(piece, tok::equal);
    if (!isImport && mayDefineInteger(piece, /*mayBeName=*/!has(piece, tok::star)))
      definitions_.emplace_back(branch, name);
  }

  const Directives& directives_;
  std::vector<Content> contents_;
  llvm::DenseMap<StringRef, int> uses_;
  llvm::DenseSet<StringRef> computingMacros_;
  std::vector<std::pair<int, StringRef>> definitions_;  ///< A branch, and a name that it defines.
  Nesting nesting_;
  llvm::DenseMap<int, Nesting> nestingBefore_;  ///< By the first branch of an `#if`.
  int entered_ = 0;
  int functions_ = 0;
};

}  // namespace

std::vector<Content> readContents(const Directives& directives) {
  return ContentReader(directives).read();
}

}  // namespace widthlint
