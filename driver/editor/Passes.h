#pragma once

// Keeps a session's documents analyzed. The work is done in other processes, so that it holds up no
// answer, and a crash on half-typed code takes nothing else with it.

#include "driver/editor/Session.h"

namespace widthlint {

/// Starts a thread for each scope, which runs until the process ends. `worker` is a command that
/// calls `runWorker`.
void startPasses(Session& session, const std::vector<std::string>& worker);

}  // namespace widthlint
