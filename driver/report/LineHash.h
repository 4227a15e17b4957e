#pragma once

#include <string>
#include <vector>

namespace widthlint {

/// For each line of `text`, the `primaryLocationLineHash` by which GitHub follows an alert from one
/// commit to the next. Its upload step computes the same values, and warns about any other.
std::vector<std::string> gitHubLineHashes(std::string_view text);

}  // namespace widthlint
