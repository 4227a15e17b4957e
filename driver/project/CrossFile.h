#pragma once

#include "driver/project/Suppressor.h"

namespace widthlint {

/// Compares the boundaries of all the parts' files, and adds a part with the mismatches. Paths are
/// relative to the suppressor's root. Shards leave this to their merge.
void addCrossFileFindings(std::vector<Report>& parts, Suppressor& suppressor);

}  // namespace widthlint
