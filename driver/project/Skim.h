#pragma once

#include <string>

namespace widthlint {

/// Whether the text is only directives and prototypes, so that preprocessing it would be wasted.
bool definesNoFunction(const std::string& text);

}  // namespace widthlint
