#pragma once

// A header's branches are read when the header itself is analyzed. That is not enough for one that
// picks a width, as in `#ifdef SMALL typedef int idx_t; #else typedef long idx_t; #endif`, since
// the arithmetic is in the files that include it. This finds such branches.

#include "driver/parse/branches/Directives.h"

namespace widthlint {

/// A branch that gives a type, a variable or a macro another width than a second branch does.
struct WidthChoice {
  unsigned offset = 0;  ///< Of the branch's first token.
  std::string name;
  /// The class of a member, if it opens in the branch, with the `<` of a specialization. Else the
  /// name again.
  std::string owner;
};

/// Those among the branches that this inclusion skips.
std::vector<WidthChoice> skippedWidthsIn(const Inclusion& header,
                                         const clang::LangOptions& language);

}  // namespace widthlint
