#pragma once

#include <span>
#include <string_view>

namespace widthlint {

/// A data file compiled into the program by widthlint_embed(). `content` ends in a NUL byte.
struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

}  // namespace widthlint
