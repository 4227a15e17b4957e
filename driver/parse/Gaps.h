#pragma once

#include "checks/model/Finding.h"

namespace widthlint {

/// What kept the ASTs from showing all of the main file.
struct Gaps {
  std::vector<Gap> found;
  /// As spelled; those of the main file come first.
  std::vector<std::string> missingHeaders;
  /// Those of each further variant, with the lines that it was read for.
  std::vector<std::pair<Focus, std::vector<std::string>>> missingInVariants;
  unsigned compilerErrors = 0;  ///< In every file and pass, also those that lose no code.

  struct Count {
    unsigned inFirstVariant = 0;  ///< Whatever the parser made of them.
    unsigned inOthers = 0;        ///< Only those that no earlier variant showed.
  };
  /// Defined in the main file's tokens.
  Count functions;
  Count kernels;
};

/// Adds the parser's gaps and the functions of further variants to a status that only knew the
/// first AST. If the code `takesFlags`, as one in a string does not, it also says which headers
/// would close its gaps.
void accountFor(const Gaps& gaps, FileStatus& file, bool takesFlags = true);

}  // namespace widthlint
