#pragma once

#include <optional>
#include <string>

namespace widthlint {

/// For text from outside, such as an option's value, where an empty one stands for none.
inline std::optional<std::string> unlessEmpty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace widthlint
