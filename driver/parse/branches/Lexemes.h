#pragma once

#include <vector>

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class LangOptions;
}

// Code that has no AST, because an `#if` skips it or the parser dropped it.
namespace widthlint {

namespace tok = clang::tok;

/// A token with its spelling. Keywords count as identifiers.
struct Lexeme {
  tok::TokenKind kind = tok::eof;
  llvm::StringRef text;
  bool startsLine = false;

  template <typename... Kinds>
  bool is(Kinds... kinds) const {
    return ((kind == kinds) || ...);
  }
};

using Lexemes = llvm::ArrayRef<Lexeme>;

/// Without comments, and with directives as they are written. A NUL byte must follow `text`.
std::vector<Lexeme> splitIntoLexemes(llvm::StringRef text, const clang::LangOptions& language);

/// `int`, `size_t`, `uint32_t` and the like.
bool namesIntegerType(const Lexeme& lexeme);

/// Those of them that have 64 bits.
bool namesWideType(const Lexeme& lexeme);

/// Whether there is a subscript, a launch, or arithmetic on something that has a name.
bool holdsArithmetic(Lexemes code);

/// Whether a statement, or a piece of one, may compute, pass on or test an index or a size. Prints
/// and `return false` do not.
bool mayBearOnIndices(Lexemes statement);

}  // namespace widthlint
