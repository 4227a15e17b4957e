#pragma once

// Puts a fault into words that a kernel's maintainer can act on. The analysis gives only a value
// that wraps and an input that makes it wrap. This file writes the first sentence of a finding:
// which call goes wrong, how, and from what size.
//
// Trace.h lists the steps from the sizes to the access, Notes.h says what then happens, and
// GuardHints.h finds a host check that would rule the fault out.

#include "checks/rules/Rule.h"

namespace widthlint {

struct Consequence {
  Effect effect{};
  std::string action;               ///< Follows the call: "writes to the wrong place".
  std::optional<std::string> note;  ///< A sentence by itself.
};

/// The fault must have a witness.
Consequence consequenceOf(const Fault& fault);

/// "run(x) writes to the wrong place from x = [1, 40, 430186, 128] (4.1 GiB of half)". `arguments`
/// are items such as "cols = 4096", the growing one first.
std::string summaryOf(const Fault& fault, const Consequence& consequence,
                      const std::vector<std::string>& arguments, const BreakingSize& size);

}  // namespace widthlint
