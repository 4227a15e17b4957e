#pragma once

// When the calls of a function change, so may the findings in it and in all that it calls. This
// follows those calls down, as the link step saw them before the change. It ends at an entry point:
// its faults stood whatever its callers did.

#include "driver/project/LinkedProject.h"

namespace widthlint {

/// The functions that are judged by their callers, among those of `symbols` and their callees. A
/// symbol without a slash is a name that Python calls.
std::vector<Site> vouchedCallees(const std::set<std::string>& symbols, LinkedProject& project);

}  // namespace widthlint
