#pragma once

// When what a function does for its callers changes, only some of their calls can tell. This finds
// those in the callers' fragments, so that a dispatcher is not judged for every edit of an
// operator.

#include "driver/project/LinkedProject.h"

namespace widthlint {

/// The parts of a function's summary that are weaker than they were.
struct SummaryChange {
  bool outputs = false;  ///< Its result, or what it writes.
  bool checks = false;   ///< What holds once it returns.
  bool uses = false;     ///< Which of its arguments are sizes.
};

/// The functions of other files that rely on those parts. Nothing if they are not all known.
std::optional<std::vector<Site>> relyingCallers(const std::string& symbol, SummaryChange change,
                                                LinkedProject& project);

}  // namespace widthlint
