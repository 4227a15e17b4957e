#pragma once

#include "checks/model/Program.h"

namespace widthlint {

/// The conditions on the path to `sink`, outermost first. Left out are those that share no input
/// with the sink and test the result of unknown code, such as an error status: no witness could
/// say how to meet them.
std::vector<ValueId> guardsOf(const Program& program, const Sink& sink);

}  // namespace widthlint
