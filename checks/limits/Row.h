#pragma once

// The first failure in a family of calls, over all the questions of the entry point.

#include "checks/limits/CallFamily.h"
#include "checks/limits/Estimates.h"

namespace widthlint::limits {

struct FailingQuestion {
  const OpenQuestion* question = nullptr;
  Int size = 0;
};

struct Row {
  std::optional<FailingQuestion> first;
  std::vector<Gap> gaps;  ///< Those that could hide an earlier one.
  std::optional<Int> largestAccepted;
  bool failsThroughout = false;  ///< The ordinary sizes are too large together. That is a gap.
};

/// For the calls of the family in which the growing size is one of `sizes`.
Estimates estimatesOf(const Entry& entry, CallFamily& calls, Interval sizes);

Row firstFailureOf(Entry& entry, CallFamily& calls);

/// Whether some launch accepts a call of the family, as far as estimates tell.
bool isAccepted(const Entry& entry, CallFamily& calls, Interval sizes);

}  // namespace widthlint::limits
