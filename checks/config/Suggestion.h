#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace widthlint {

/// "unknown key 'levle'; did you mean 'level'?", or the list of choices if none is close.
std::string describeUnknown(std::string_view what, std::string_view name,
                            std::span<const std::string_view> choices,
                            size_t mostListed = SIZE_MAX);

}  // namespace widthlint
