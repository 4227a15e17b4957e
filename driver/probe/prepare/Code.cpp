#include "driver/probe/prepare/Code.h"

#include "checks/config/Words.h"
#include "checks/frontend/clang/ProjectNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint::probing {

using namespace clang;

Code::Code(const ASTContext& context, ArrayRef<Token> tokens)
    : context_(context), tokens_(tokens), origins_(context) {
  std::vector<int> open;
  for (const Token& token : tokens) {
    const int at = size();
    indices_[token.getLocation()] = at;
    words_.push_back(Lexer::getSpelling(token, context.getSourceManager(), context.getLangOpts()));
    partners_.push_back(at);
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) open.push_back(at);
    if (open.empty() || !token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) continue;
    std::swap(partners_[at], partners_[open.back()]);
    open.pop_back();
  }
  forEachDeclaration(
      context.getTranslationUnitDecl(),
      [&](const Decl* declaration) { return !origins_.isThirdParty(declaration->getLocation()); },
      [&](const Decl* declaration) {
        const FunctionDecl* function = declaration->getAsFunction();
        if (function && function->doesThisDeclarationHaveABody() && function->getBody())
          functions_.push_back(function);
      });
}

StringRef Code::operator[](int at) const {
  return at >= 0 && at < size() ? StringRef(words_[at]) : StringRef();
}

int Code::indexOf(SourceLocation location) const {
  return location.isValid() ? indices_.lookup_or(location, -1) : -1;
}

std::string Code::spaceBefore(int at) const {
  if (at == 0) return "";
  const Token& token = tokens_[at];
  if (token.isAtStartOfLine()) {
    const unsigned column =
        context_.getSourceManager().getExpansionColumnNumber(token.getLocation());
    return "\n" + std::string(column - 1, ' ');
  }
  const bool touched = tokens_[at - 1].getEndLoc() == token.getLocation();
  const bool cannotFuse = isAnyOf(at - 1, {"(", "["}) || isAnyOf(at, {")", "]", ",", ";"});
  return touched || cannotFuse ? "" : " ";
}

std::optional<StringRef> Code::unrollingOf(int at) const {
  if (!isAnyOf(at, {"for", "while"})) return std::nullopt;
  const SourceManager& sources = context_.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(tokens_[at].getLocation());
  const StringRef above = sources.getBufferData(file).take_front(offset).rtrim();
  const StringRef line = above.substr(above.rfind('\n') + 1).ltrim();
  StringRef count = line;
  if (!count.consume_front("#pragma unroll")) return std::nullopt;
  return llvm::all_of(count.trim(), llvm::isDigit) ? line : "#pragma unroll";
}

std::string Code::placeOf(int at) const {
  const SourceManager& sources = context_.getSourceManager();
  const SourceLocation place = sources.getExpansionLoc(tokens_[at].getLocation());
  return llvm::sys::path::filename(sources.getFilename(place)).str() + ":" +
         std::to_string(sources.getExpansionLineNumber(place));
}

void forEachOutsideIn(const Stmt* root, llvm::function_ref<void(const Stmt*)> visit) {
  std::vector<const Stmt*> pending{root};
  while (!pending.empty()) {
    const Stmt* statement = pending.back();
    pending.pop_back();
    if (!statement) continue;
    visit(statement);
    const std::vector<const Stmt*> children(statement->child_begin(), statement->child_end());
    pending.insert(pending.end(), children.rbegin(), children.rend());
  }
}

std::vector<StringRef> namesIn(StringRef text) {
  std::vector<StringRef> names;
  forEachWord(text, [&](StringRef word) { names.push_back(word); });
  return names;
}

}  // namespace widthlint::probing
