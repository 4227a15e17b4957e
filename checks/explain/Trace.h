#pragma once

#include "checks/rules/Rule.h"

namespace widthlint {

/// The steps from the sizes, through the guards and the launch, to the sink.
std::vector<TraceStep> traceOf(const Fault& fault, const Diagnosis& diagnosis);

}  // namespace widthlint
