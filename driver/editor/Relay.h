#pragma once

#include <string>
#include <vector>

namespace widthlint {

/// The first argument that makes the program take one of its two other parts.
inline constexpr std::string_view kClangdPart = "--widthlint-part=clangd";
inline constexpr std::string_view kWorkerPart = "--widthlint-part=worker";

/// Serves the editor on standard input and output, and ends the process when clangd ends. clangd
/// and the analysis each run in a copy of this program.
[[noreturn]] void relay(const std::string& program, const std::vector<std::string>& clangdArguments,
                        const std::string& buildFolder);

}  // namespace widthlint
