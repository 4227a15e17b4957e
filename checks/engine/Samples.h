#pragma once

// How many of a front end's findings were real, in random samples from real projects. Those of a
// front end that falls short stay low. docs/languages.md has the method.

#include <optional>
#include <string_view>

#include "checks/model/Program.h"

namespace widthlint {

struct Sample {
  std::string_view source;
  unsigned real = 0;
  unsigned drawn = 0;
  bool isOfClearCases = true;  ///< Only they were drawn, and only they may be shown (ClearCases.h).

  bool passes() const {
    // With fewer, the findings would cost a reader more than they give at the default level.
    constexpr unsigned kLeastPercentReal = 70;
    return real * 100 >= drawn * kLeastPercentReal;
  }
};

/// Nothing for source whose findings are graded by their sizes alone.
constexpr std::optional<Sample> sampleOf(SourceKind source) {
  switch (source) {
    case SourceKind::Sycl: return Sample{"SYCL", 48, 80, false};
    case SourceKind::Metal: return Sample{"Metal", 30, 40};
    case SourceKind::String: return Sample{"strings", 31, 40};
    case SourceKind::Cute: return Sample{"the CuTe DSL", 6, 40};
    default: return std::nullopt;
  }
}

}  // namespace widthlint
