#pragma once

#include "driver/editor/Channel.h"

namespace widthlint {

inline constexpr unsigned kSecondsPerJob = 120;

/// Answers each `Job` with an object that has the members of a `Presentation`, until the channel
/// closes. It runs in a process of its own, which a job that takes too long ends.
void serveJobs(Channel& channel);

}  // namespace widthlint
