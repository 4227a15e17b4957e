#pragma once

// How many of a front end's findings were real, in a random sample from a real project. Those of a
// front end that falls short stay low. docs/languages.md says how to draw a new sample.

#include <algorithm>
#include <string_view>

#include "checks/model/Finding.h"

namespace widthlint {

struct Sample {
  std::string_view source;
  unsigned real;
  unsigned drawn;
};

/// With fewer, the findings would cost a reader more than they give at the default level.
inline constexpr unsigned kLeastPercentReal = 70;

inline constexpr Sample kSyclSample{"SYCL", 16, 20};
inline constexpr Sample kMetalSample{"Metal", 5, 20};
inline constexpr Sample kStringSample{"strings", 2, 12};
inline constexpr Sample kCuteSample{"the CuTe DSL", 3, 20};

/// Most false ones of each sample were ruled out by a host that is not followed.
inline void doubtBySample(const Sample& sample, Finding& finding) {
  const auto isDoubted = [](const Reason& reason) { return reason.is(Why::UnfollowedGuard); };
  if (sample.real * 100 >= sample.drawn * kLeastPercentReal ||
      std::ranges::any_of(finding.reasons, isDoubted))
    return;
  finding.reasons.push_back(because(
      Why::UnfollowedGuard, "its host may rule it out: in " + std::string(sample.source) + ", " +
                                std::to_string(sample.real) + " of " +
                                std::to_string(sample.drawn) + " sampled findings were real"));
}

}  // namespace widthlint
