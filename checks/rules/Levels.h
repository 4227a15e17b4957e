#pragma once

#include "checks/rules/Roles.h"
#include "checks/rules/RootCauses.h"

namespace widthlint {

/// Whether `root` is computed from an input of one of these kinds.
bool usesInput(const Program& program, ValueId root, std::initializer_list<InputKind> kinds);

/// Why the shape of the code makes a wrap implausible, whatever its witness; or empty.
std::string whyShapeIsHarmless(const Program& program, const Sink& sink, ValueId subject,
                               const Roles& roles, NameTable& names);

/// Whether the subject is computed from something whose value the analysis could only guess.
bool restsOnGuesses(const Program& program, ValueId subject);

/// A backward pass never runs if its file's forward pass is rejected for the same grid axis.
void lowerLimitsOfBackwardPasses(std::vector<Candidate>& candidates);

/// Whether the file's name says that it is a test.
bool isTestFile(std::string_view path);

/// Whether a value that leaves the visible code is a size, as far as names and sources tell.
bool leavesAsSize(const Program& program, const Sink& sink, ValueId subject, NameTable& names);

}  // namespace widthlint
