#pragma once

// Source text as its language reads it, for questions that are not worth a parse. C and C++ go
// through Clang's lexer, without preprocessing.

#include <vector>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

struct SourceToken {
  llvm::StringRef text;
  unsigned line = 0;
  bool isName = false;      ///< An identifier or a keyword.
  bool startsLine = false;  ///< Not counting continued lines.
  unsigned indent = 0;      ///< Of a Python line that it starts.
};

/// Directives are tokens too. A NUL byte must follow `text`.
std::vector<SourceToken> tokensOfC(llvm::StringRef text);
std::vector<SourceToken> tokensOfPython(llvm::StringRef text);

/// Takes the directives out of `tokens`, and returns each without its `#`.
std::vector<std::vector<SourceToken>> takeDirectives(std::vector<SourceToken>& tokens);

}  // namespace widthlint
