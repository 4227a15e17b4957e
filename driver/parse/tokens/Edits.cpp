#include "driver/parse/tokens/Edits.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace widthlint {

void Edits::drop(Index first, Index last) {
  for (Index at = first; at <= last && at + 1 < code_.size(); ++at) dropped_[at] = true;
}

void Edits::insert(Index at, llvm::StringRef words) {
  for (const llvm::StringRef word : llvm::split(words, ' '))
    if (!word.empty()) inserted_[at].push_back(makeToken(word, code_[at].getLocation()));
}

void Edits::predefine(llvm::StringRef words) {
  const clang::SourceLocation place =
      preprocessor_.getSourceManager().getLocForStartOfFile(preprocessor_.getPredefinesFileID());
  for (const llvm::StringRef word : llvm::split(words, ' '))
    predefined_.push_back(makeToken(word, place));
}

clang::Token Edits::makeToken(llvm::StringRef word, clang::SourceLocation place) const {
  clang::Token token;
  token.startToken();
  if (word.starts_with('"')) {
    token.setKind(tok::string_literal);
    preprocessor_.CreateString(word, token);
  }
  // The parser tells tokens apart by location, so each gets its own, which leads to its neighbour.
  token.setLocation(preprocessor_.getSourceManager().createMacroArgExpansionLoc(place, place, 1));
  token.setLength(word.size());
  token.setKind(llvm::StringSwitch<tok::TokenKind>(word)
#define PUNCTUATOR(name, spelling) .Case(spelling, tok::name)
#include "clang/Basic/TokenKinds.def"
                    .Default(token.isLiteral() ? token.getKind() : tok::identifier));
  if (token.is(tok::identifier)) {
    token.setIdentifierInfo(preprocessor_.getIdentifierInfo(word));
    token.setKind(token.getIdentifierInfo()->getTokenID());
  }
  return token;
}

Tokens Edits::apply() const {
  Tokens tokens{predefined_, std::vector(predefined_.size(), Owner::StandIn)};
  tokens.all.reserve(code_.size());
  auto insertion = inserted_.begin();
  for (Index at = 0; at < code_.size(); ++at) {
    if (insertion != inserted_.end() && insertion->first == at)
      for (const clang::Token& token : (insertion++)->second) tokens.add(token, code_.owner(at));
    if (!dropped_[at]) tokens.add(code_[at], code_.owner(at));
  }
  return tokens;
}

}  // namespace widthlint
