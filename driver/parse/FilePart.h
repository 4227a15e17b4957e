#pragma once

// A change rarely reaches all of a file, and a large file takes many seconds. So a gate names the
// lines that it wants judged.

#include <algorithm>

#include "checks/model/Origin.h"

namespace widthlint {

struct FilePart {
  Focus starts;  ///< The functions that are judged, with their callers. Empty for the whole file.
  Focus reads;   ///< Those lines, and whatever they use in the file.

  bool isWhole() const { return starts.empty(); }

  bool needs(LineRange lines) const {
    return isWhole() || std::ranges::any_of(reads, [&](LineRange read) {
             return read.first <= lines.last && lines.first <= read.last;
           });
  }

  /// Equal parts give equal text.
  std::string describe() const {
    std::string text;
    for (const Focus* focus : {&starts, &reads})
      for (const LineRange lines : *focus)
        text += std::to_string(lines.first) + (focus == &starts ? "-" : "~") +
                std::to_string(lines.last) + " ";
    return text;
  }
};

}  // namespace widthlint
