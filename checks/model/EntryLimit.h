#pragma once

// One row of `widthlint limits`: how far one size of one entry point can grow.

#include "checks/model/Finding.h"

namespace widthlint {

/// The step that fails first.
struct LimitCause {
  std::string check;
  Site site;
  std::string function;
  std::optional<std::string> kernel;  ///< That it runs in or launches; none for other host code.
  std::string message;
};

struct EntryLimit {
  std::string entry;
  Site site;
  std::optional<std::string> grows;    ///< None if the entry has no size that grows.
  std::vector<std::string> growsWith;  ///< Other sizes that have the same value.
  std::map<std::string, Int> sizes;    ///< The others.
  std::vector<std::string> layout;     ///< The conditions that say which axis is which.
  std::vector<Gap> gaps;               ///< These could hide an earlier failure.

  struct Failure {
    Int size = 0;
    Int bytes = 0;
    Effect effect{};
    std::string call;               ///< "x = [1, 40, 430186, 128]".
    std::string summary;            ///< As a finding's.
    std::vector<std::string> when;  ///< Further switches that lead to it.
    LimitCause cause;
  };
  /// If there is none, and no gap either, every size was proved right.
  std::optional<Failure> failure;
  std::optional<Int>
      largestAccepted;  ///< With no failure, if the entry's own checks turn larger ones away.
};

/// What is known of one entry point.
struct EntryLimits {
  std::vector<EntryLimit> rows;
  std::set<std::string> names;    ///< Of its sizes, for suggestions.
  std::set<std::string> matched;  ///< The names in the question that it has.
  /// What the question grows is a size that grows here too, and not the heads of another layout.
  bool growsNaturally = false;
};

}  // namespace widthlint
