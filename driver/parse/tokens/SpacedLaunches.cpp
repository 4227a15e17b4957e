// Formatters that know only C++ put spaces into `<<<` and `>>>`. nvcc accepts that, and Clang does
// not.

#include "driver/parse/tokens/SpacedLaunches.h"

#include "llvm/ADT/ArrayRef.h"

namespace widthlint {
namespace {

using clang::Token;

/// How many tokens at the front of `code` spell three angle brackets, or 0.
size_t spanOfThree(llvm::ArrayRef<Token> code, tok::TokenKind one, tok::TokenKind two,
                   tok::TokenKind three) {
  int brackets = 0;
  size_t count = 0;
  for (; brackets < 3 && count < code.size() && code[count].isOneOf(one, two, three); ++count)
    brackets += code[count].is(one) ? 1 : code[count].is(two) ? 2 : 3;
  return brackets == 3 ? count : 0;
}

}  // namespace

void joinSpacedLaunches(Tokens& tokens) {
  std::vector<Token>& all = tokens.all;
  bool isOpen = false;
  size_t kept = 0;
  for (size_t at = 0; at < all.size(); ++kept) {
    const llvm::ArrayRef<Token> rest = llvm::ArrayRef(all).drop_front(at);
    size_t span = 0;
    if (isOpen) {
      span = spanOfThree(rest, tok::greater, tok::greatergreater, tok::greatergreatergreater);
      if (span && rest[span].isNot(tok::l_paren)) span = 0;
    } else if (kept > 0 && all[kept - 1].isNot(tok::kw_operator)) {
      span = spanOfThree(rest, tok::less, tok::lessless, tok::lesslessless);
    }
    all[kept] = all[at];
    tokens.owners[kept] = tokens.owners[at];
    if (span) {
      all[kept].setKind(isOpen ? tok::greatergreatergreater : tok::lesslessless);
      all[kept].setLength(3);
    }
    isOpen = span ? !isOpen : isOpen && all[kept].isNot(tok::semi);
    at += std::max<size_t>(span, 1);
  }
  all.resize(kept);
  tokens.owners.resize(kept);
}

}  // namespace widthlint
