#pragma once

namespace widthlint {

/// A last resort, so that one file cannot hold up the diagnostics of all others.
inline constexpr unsigned kSecondsPerJob = 120;

/// Answers each `Job` on standard input with an object that has the members of a `Presentation`,
/// until the input ends. This is all that its process does, which a quick pass that takes too long
/// ends.
int runWorker();

}  // namespace widthlint
