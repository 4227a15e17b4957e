#pragma once

#include "checks/rules/RootCauses.h"

namespace widthlint {

/// Whether a 64-bit type that the value meets says little of what its author expects: a callee's
/// parameter, or the `size_t` that host code uses throughout.
bool isWidenedInPassing(const Program& program, const Sink& sink, ValueId subject);

/// A backward pass never runs if its file's forward pass is rejected for the same grid axis.
void lowerLimitsOfBackwardPasses(std::vector<Candidate>& candidates);

/// Whether the file's name says that it is a test.
bool isTestFile(std::string_view path);

}  // namespace widthlint
