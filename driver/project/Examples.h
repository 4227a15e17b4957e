#pragma once

#include "driver/report/Report.h"

namespace widthlint {

/// Lowers the findings in the host code of a project's tests, examples and benchmarks, which pick
/// their own sizes. Their kernels keep their level, since people copy them. Paths are absolute.
void lowerHostCodeOfExamples(Report& part, const std::string& projectTop);

}  // namespace widthlint
