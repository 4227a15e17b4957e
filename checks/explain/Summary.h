#pragma once

// The sentence that a finding and a limit lead with: which call goes wrong, how, and from what
// size.

#include "checks/rules/Rule.h"

namespace widthlint {

struct Consequence {
  Effect effect{};
  std::string action;  ///< Follows the call: "writes to the wrong place".
  std::string note;    ///< Stands by itself; may be empty.
};

/// The fault must have a witness.
Consequence consequenceOf(const Fault& fault);

/// "run(x) writes to the wrong place from x = [1, 40, 430186, 128] (4.1 GiB of half)". `arguments`
/// are items such as "cols = 4096", the growing one first.
std::string summaryOf(const Fault& fault, const Consequence& consequence,
                      const std::vector<std::string>& arguments, const BreakingSize& size);

}  // namespace widthlint
