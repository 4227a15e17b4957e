#pragma once

#include "driver/parse/branches/Directives.h"

namespace widthlint {

/// What a branch of the main file holds itself, outside the branches in it.
struct Content {
  bool matters = false;        ///< It may bear on index arithmetic.
  bool hasStatements = false;  ///< It holds a function's body, or a piece of one.
  bool defines = false;        ///< A type, macro or constant, which any function may use.
  bool guards = false;         ///< A test by which a function may refuse its sizes.
  bool widens = false;         ///< It names a 64-bit type inside a function.
  int function = 0;            ///< Numbers the function whose body it is a piece of, if any.
};

/// One for each of `directives.branches`.
std::vector<Content> readContents(const Directives& directives);

}  // namespace widthlint
