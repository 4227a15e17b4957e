#pragma once

namespace widthlint {

/// A last resort, so that one file cannot hold up the diagnostics of all others.
inline constexpr unsigned kSecondsPerJob = 120;

/// Answers each `Job` on standard input with an object that has the members of a `Presentation`,
/// until the input ends. It needs a process of its own, which is ended if a quick pass takes too
/// long.
int runWorker();

}  // namespace widthlint
