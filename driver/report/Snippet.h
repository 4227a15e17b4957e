#pragma once

#include <string>
#include <string_view>

namespace widthlint {

/// A source line as a terminal shows it, and the marks that go beneath.
struct Snippet {
  std::string text;
  std::string marks;  ///< Spaces, then `^~~~`.
};

/// Marks the bytes from `begin` up to `end`, counted from 0. Tabs are expanded, control characters
/// escaped, and a very long line is cut down to the part around the mark.
Snippet makeSnippet(std::string_view line, size_t begin, size_t end);

}  // namespace widthlint
