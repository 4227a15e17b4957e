#pragma once

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// A C-family file that has no braces, read without preprocessing.
struct Skimmed {
  std::vector<std::string> directives;  ///< Without the `#`.
  /// The tokens up to each semicolon. Literals and operators are split into single characters.
  std::vector<std::vector<std::string>> statements;
};

/// Nothing if there is a brace outside the comments and directives.
std::optional<Skimmed> skim(llvm::StringRef text);

/// Whether the text is only directives and prototypes, so that preprocessing it would be wasted.
bool definesNoFunction(llvm::StringRef text);

}  // namespace widthlint
