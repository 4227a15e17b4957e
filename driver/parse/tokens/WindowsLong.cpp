#include "driver/parse/tokens/WindowsLong.h"

#include "clang/Lex/Preprocessor.h"

namespace widthlint {
namespace {

using clang::Token;

bool isSpecifier(const Token& token) {
  return token.isOneOf(tok::kw_long, tok::kw_int, tok::kw_double, tok::kw_signed, tok::kw_unsigned,
                       tok::kw_const, tok::kw_volatile);
}

bool comesFromLongMax(clang::SourceLocation place, clang::Preprocessor& preprocessor) {
  for (; place.isMacroID();
       place = preprocessor.getSourceManager().getImmediateMacroCallerLoc(place))
    if (llvm::is_contained({"LONG_MAX", "LONG_MIN", "ULONG_MAX"},
                           preprocessor.getImmediateMacroName(place)))
      return true;
  return false;
}

/// Nothing for a literal that stays as it is.
std::optional<std::string> narrowed(const Token& literal, bool isOfProject,
                                    clang::Preprocessor& preprocessor) {
  const std::string text = preprocessor.getSpelling(literal);
  const llvm::StringRef digits = llvm::StringRef(text).rtrim("uUlL");
  const llvm::StringRef suffix = llvm::StringRef(text).drop_front(digits.size());
  const bool isReal = digits.contains('.') ||
                      (!digits.starts_with_insensitive("0x") && digits.contains_insensitive('e'));
  if (isReal || suffix.count('l') + suffix.count('L') != 1) return std::nullopt;
  if (isOfProject) return digits.str() + (suffix.size() > 1 ? "U" : "");
  const bool isLongMax =
      digits == "9223372036854775807" && comesFromLongMax(literal.getLocation(), preprocessor);
  return isLongMax ? std::optional("2147483647") : std::nullopt;
}

}  // namespace

void narrowLong(Tokens& tokens, clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  Tokens kept;
  for (size_t at = 0; at < tokens.all.size(); ++at) {
    Token token = tokens.all[at];
    const bool mayChange =
        (tokens.owners[at] == Owner::MainFile || tokens.owners[at] == Owner::Project) &&
        token.isOneOf(tok::kw_long, tok::numeric_constant);
    const clang::SourceLocation spelled =
        mayChange ? sources.getSpellingLoc(token.getLocation()) : clang::SourceLocation();
    const bool isOfProject = mayChange && !sources.isInSystemHeader(spelled) &&
                             sources.getFileEntryRefForID(sources.getFileID(spelled));
    if (mayChange && token.is(tok::numeric_constant)) {
      if (const std::optional<std::string> text = narrowed(token, isOfProject, preprocessor))
        preprocessor.CreateString(*text, token, token.getLocation(), token.getLocation());
    } else if (isOfProject) {
      size_t first = at;
      while (first > 0 && isSpecifier(tokens.all[first - 1])) --first;
      const auto type = llvm::ArrayRef(tokens.all).drop_front(first).take_while(isSpecifier);
      const auto count = [&](tok::TokenKind kind) {
        return std::ranges::count(type, kind, &Token::getKind);
      };
      if (count(tok::kw_long) == 1 && count(tok::kw_double) == 0) {
        // `signed` keeps the token, and so the type's place for a repair.
        const bool hasSign = count(tok::kw_signed) + count(tok::kw_unsigned) > 0;
        if (hasSign && count(tok::kw_int) > 0) continue;
        token.setIdentifierInfo(
            preprocessor.getIdentifierInfo(count(tok::kw_int) > 0 ? "signed" : "int"));
        token.setKind(token.getIdentifierInfo()->getTokenID());
      }
    }
    kept.add(token, tokens.owners[at]);
  }
  tokens = std::move(kept);
}

}  // namespace widthlint
