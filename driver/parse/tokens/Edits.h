#pragma once

#include <map>

#include "driver/parse/tokens/Outline.h"

namespace clang {
class Preprocessor;
}

namespace widthlint {

/// Changes to a token stream. The tokens that stay keep their places in the source.
class Edits {
 public:
  using Index = Outline::Index;

  Edits(const Outline& code, clang::Preprocessor& preprocessor)
      : code_(code), preprocessor_(preprocessor), dropped_(code.size()) {}

  void drop(Index first, Index last);
  bool isDropped(Index at) const { return dropped_[at]; }

  /// Puts `words`, which are names, punctuators and strings with spaces between them, before the
  /// token.
  void insert(Index at, llvm::StringRef words);

  void replace(Index first, Index last, llvm::StringRef words) {
    drop(first, last);
    insert(first, words);
  }

  /// Puts `words` before all tokens, as if the compiler had predefined them.
  void predefine(llvm::StringRef words);

  Tokens apply() const;

 private:
  clang::Token makeToken(llvm::StringRef word, clang::SourceLocation place) const;

  const Outline& code_;
  clang::Preprocessor& preprocessor_;
  std::vector<bool> dropped_;
  std::vector<clang::Token> predefined_;
  std::map<Index, std::vector<clang::Token>> inserted_;
};

}  // namespace widthlint
