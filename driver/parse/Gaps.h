#pragma once

#include "checks/model/Finding.h"

namespace widthlint {

/// What kept the AST from showing all of the main file.
struct Gaps {
  std::vector<std::string> missingHeaders;
  std::vector<std::string> unknownNames;  ///< Each once, the main file's first.
  std::vector<std::string> errors;
  unsigned compilerErrors = 0;  ///< In every file, also those that lose no code.
  std::string hidingDirective;  ///< An `#if` that is false and holds most of the file.
  unsigned functions = 0;  ///< Defined in the main file's tokens, whatever the parser made of them.
  unsigned kernels = 0;
};

/// Lowers a status that only knew the AST, and says what would complete the file.
void accountFor(const Gaps& gaps, FileStatus& file);

}  // namespace widthlint
