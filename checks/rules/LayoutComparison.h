#pragma once

#include "checks/rules/AbiMismatch.h"

namespace widthlint {

/// The first leaf in which two layouts differ in a way that matters for the crossing.
std::optional<size_t> firstDifference(const Layout& producer, const Layout& consumer,
                                      Crossing crossing);

/// The finding for two layouts that differ, placed at the producer. `subject` starts its message,
/// and the names are those of the functions on the two sides.
Finding describeMismatch(LayoutPair pair, const std::string& subject, const std::string& caller,
                         const std::string& callee);

/// A finding with the check's name and level, and a fingerprint of `function` and `identity`.
Finding makeAbiFinding(const Site& site, const std::string& function, const std::string& identity);

}  // namespace widthlint
