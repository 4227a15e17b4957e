#pragma once

#include <string>

namespace widthlint {

/// Formats the lines in which `after` differs from `before`, in the style of the .clang-format that
/// governs `path`. Without a usable one, or for Python, the text stays as it is.
std::string formatChangedLines(const std::string& path, const std::string& before,
                               const std::string& after);

}  // namespace widthlint
