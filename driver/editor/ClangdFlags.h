#pragma once

#include <optional>
#include <string>
#include <vector>

namespace widthlint {

/// What the project tells clangd about compiling one file, so that both see the same code.
struct ClangdFlags {
  std::optional<std::string> buildFolder;  ///< Holds compile_commands.json.
  std::vector<std::string> flags;
  std::string flagsFolder;  ///< Where the relative paths in `flags` start.
};

/// Reads compile_flags.txt and the `CompileFlags` of .clangd files, and finds the compile database,
/// where clangd does. `namedFolder`, if given, takes the place of the search. What cannot be
/// read is skipped, since clangd reports it.
ClangdFlags findClangdFlags(const std::string& file, const std::optional<std::string>& namedFolder);

}  // namespace widthlint
