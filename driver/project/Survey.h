#pragma once

// A run on whole folders has reasons of its own to make a finding low. A gate must still see such a
// finding, so the report also keeps it as it was: a baseline made from the report then equals one
// made by a gate.

#include "driver/report/Report.h"

namespace widthlint {

void setAside(ReportedFinding& finding, Reason reason);

/// Fills `report.setAside` with the findings that had at least the level `least` before.
void recordSetAside(Report& report, Level least);

/// The host code of a project's tests, examples and benchmarks picks its own sizes. Their kernels
/// keep their level, since people copy them. Paths are absolute.
void setHostCodeAside(Report& part, const std::string& projectTop);

}  // namespace widthlint
