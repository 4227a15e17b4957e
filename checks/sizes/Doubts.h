#pragma once

// Some arithmetic can wrap but rarely does, such as a plain sum of sizes. This tells such forms
// apart, as reasons for the grader.

#include "checks/analysis/Bounds.h"
#include "checks/model/Program.h"
#include "checks/sizes/Names.h"

namespace widthlint {

/// Whether its own arithmetic has a product with no constant factor.
bool multipliesSizes(const Program& program, ValueId subject);

/// Whether `subject` truncates a product that sizes an allocation as it is, which shows what it
/// counts.
bool truncatesAllocatedCount(const Program& program, ValueId subject);

/// What in the form of the code makes a wrap implausible, whatever its witness.
std::vector<Reason> doubtsAboutForm(const Program& program, const Sink& sink, ValueId subject);

/// Whether a value that leaves the visible code is a size, as far as names and sources tell.
bool leavesAsSize(const Program& program, const Sink& sink, ValueId subject, NameTable& names);

/// Whether the call needs a size that only a 64-bit type holds, and that size's type is not
/// visible.
bool growsPastGuessedWidth(const Program& program, const BreakingCall& call);

}  // namespace widthlint
