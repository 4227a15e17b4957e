#pragma once

#include <string_view>
#include <vector>

namespace widthlint {

/// The names of the checks that match a pattern, in which `*` stands for any text.
std::vector<std::string_view> checksMatching(std::string_view pattern);

}  // namespace widthlint
