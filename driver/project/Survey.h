#pragma once

// Some reasons to make a finding low need a view of the whole project, as unused code does. A
// survey, which is a run on whole folders, has that view and *sets such findings aside*. A gate
// must still see them, so the report also keeps each as it was: a baseline made from the report
// then equals one made by a gate.

#include "checks/link/Fragment.h"
#include "driver/report/Report.h"

namespace widthlint {

void setAside(ReportedFinding& finding, Reason reason);

/// Fills `report.setAside` with the findings that had at least the level `least` before.
void recordSetAside(Report& report, Level least);

/// The host code of a project's tests, examples and benchmarks picks its own sizes, and that of
/// a copied library is mostly unused. Their kernels keep their level. Paths are absolute.
void setHostCodeAside(Report& part, const std::string& projectTop);

/// A file with `main` is a program. If nothing can overflow from there, its functions only ever get
/// safe sizes. Examples are left to the rule above. Call it before the file's faults are dropped.
void setSafeProgramAside(Report& part, const Fragment& fragment);

}  // namespace widthlint
