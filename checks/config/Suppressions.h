#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checks/model/Finding.h"

namespace widthlint {

/// A comment that silences some of widthlint's checks on a range of lines.
struct Suppression {
  unsigned line = 0;  ///< Of the comment.
  unsigned column = 0;
  std::string spelling;
  unsigned firstLine = 0;
  unsigned lastLine = 0;
  std::vector<std::string_view> checks;
  bool namesWidthlint = false;  ///< Otherwise it may be meant for another tool.
  bool isUnmatched = false;     ///< Half of a block, which silences nothing.

  bool covers(std::string_view check, unsigned findingLine) const;
};

/// Reads clang-tidy's suppression comments, in any language. Those for other checks are left out.
std::vector<Suppression> findSuppressions(std::string_view source);

/// The lines on which a comment silences the finding: its own, and as in clang-tidy, the one in a
/// macro's definition that spells what is reported.
std::vector<Site> suppressibleSites(const Finding& finding);

}  // namespace widthlint
