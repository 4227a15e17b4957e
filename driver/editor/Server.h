#pragma once

// Shows findings and quick fixes in an editor, over the Language Server Protocol. This server does
// nothing but widthlint's part, so it runs beside whatever server the user has for C++ or Python.
// Relay.h adds the same to clangd's answers instead. Both analyze in worker processes (Worker.h).

#include <optional>
#include <string>
#include <vector>

namespace widthlint {

/// Serves the editor on standard input and output, and then ends the process. `worker` is a command
/// that calls `runWorker`.
[[noreturn]] void serveEditor(const std::vector<std::string>& worker,
                              std::optional<std::string> buildFolder);

}  // namespace widthlint
