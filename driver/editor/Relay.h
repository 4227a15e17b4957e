#pragma once

#include <optional>
#include <string>
#include <vector>

namespace widthlint {

/// As the first argument, these make the program run as clangd or as the analysis worker.
inline constexpr std::string_view kClangdPart = "--widthlint-part=clangd";
inline constexpr std::string_view kWorkerPart = "--widthlint-part=worker";

/// Serves the editor on standard input and output, and ends the process when clangd ends. clangd
/// and the analysis each run in a copy of this program.
[[noreturn]] void relay(const std::string& program, const std::vector<std::string>& clangdArguments,
                        const std::optional<std::string>& buildFolder);

}  // namespace widthlint
