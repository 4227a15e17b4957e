#pragma once

// The only code that sets a level. A level follows from the finding's reasons and nothing else.
//
// To measure what a reason is worth, list its id in the environment variable
// WIDTHLINT_IGNORE_REASONS (separated by commas): findings are then graded without it.

#include "checks/model/Finding.h"

namespace widthlint {

/// That variable, which any cache of graded findings must be keyed by.
std::string ignoredReasons();

/// Sets the level. A low finding gets a note with its first reason for that.
void grade(Finding& finding);

/// Adds a reason to a finding that has a level, and grades it again.
void regrade(Finding& finding, Reason reason);

/// "makes a finding low", and the like.
std::string_view describeEffect(ReasonKind kind);

bool hasReason(const Finding& finding, ReasonKind kind);

}  // namespace widthlint
