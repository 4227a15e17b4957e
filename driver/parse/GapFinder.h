#pragma once

#include <set>

#include "driver/parse/Gaps.h"
#include "driver/parse/tokens/Outline.h"

namespace widthlint {

class Pass;

/// Gathers what the passes over one file could not read.
class GapFinder {
 public:
  /// What is known of a pass besides its tokens, its errors and its AST.
  struct History {
    bool wasRepaired = false;
    const std::multiset<Outline::Index>& crashes;  ///< The last tokens that the compiler read.
    const Focus& newLines;  ///< If there are any, other code was judged in an earlier pass.
  };

  void read(const Pass& pass, const History& history);
  void add(Gap gap) { gaps_.found.push_back(std::move(gap)); }
  Gaps take() { return std::move(gaps_); }

 private:
  void countFunctions(const Pass& pass, bool isFirst);
  void findLosses(const Pass& pass, const History& history);

  Gaps gaps_;
  std::set<unsigned> counted_;  ///< Where in the main file the bodies of the counted functions end.
};

}  // namespace widthlint
