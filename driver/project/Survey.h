#pragma once

// Some reasons to make a finding low need a view of the whole project, as unused code does. A
// survey, which is a run on whole folders, has that view and *sets such findings aside*. A gate
// must still see them, so the report also keeps each as it was: a baseline made from the report
// then equals one made by a gate.

#include "checks/link/Fragment.h"
#include "driver/report/Report.h"

namespace widthlint {

void setAside(ReportedFinding& finding, Reason reason);

/// Whether the file lies under `include`, and so may have its users in other projects.
bool isOfferedToOthers(const Report& part, const std::string& projectTop);

/// Where one of the file's functions starts, as the entry of a finding spells it.
Site startIn(const Report& part, const Function& function);

/// Fills `report.setAside` with the findings that had at least the level `least` before.
void recordSetAside(Report& report, Level least);

/// The host code of a project's tests, examples and benchmarks picks its own sizes, and that of
/// a copied library is mostly unused. Their kernels keep their level. Paths are absolute.
void setHostCodeAside(Report& part, const std::string& projectTop);

/// A header's device function is an entry point only if no kernel was seen to call it. In a project
/// that has kernels, it is then most likely unused. One that reads its own position may be the body
/// of a library's kernel, and keeps its level.
void setUncalledHelpersAside(Report& part, const Fragment& fragment);

/// A file with `main` is a program. If nothing can overflow from there, its functions only ever get
/// safe sizes. Examples are left to the rule above. Call it before the file's faults are dropped.
void setSafeProgramAside(Report& part, const Fragment& fragment);

}  // namespace widthlint
