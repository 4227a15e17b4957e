#pragma once

// A language server that does nothing but widthlint's part, so it runs beside whatever server the
// user has for C++ or Python.

#include <string>
#include <vector>

namespace widthlint {

/// Serves the editor on standard input and output, and then ends the process. `worker` is a command
/// that calls `runWorker`.
[[noreturn]] void serveEditor(const std::vector<std::string>& worker, std::string buildFolder);

}  // namespace widthlint
