#pragma once

#include "checks/analysis/Replay.h"
#include "checks/model/Program.h"

namespace widthlint {

/// For each finished loop whose results reach `sink` or `guards`, the condition that picks its
/// last iteration.
std::vector<ValueId> loopExitsFor(const Program& program, const Sink& sink,
                                  std::span<const ValueId> guards);

/// Whether the machine gets as far as the iterations that `inputs` name. A counter has a value at
/// any iteration, but a loop whose test or counter went wrong before may have ended there.
bool reachesIterations(const Program& program, const Excerpt& excerpt,
                       const std::vector<Evaluation>& reached);

}  // namespace widthlint
