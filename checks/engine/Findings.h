#pragma once

// The end of the pipeline: from linked faults to findings.

#include "checks/engine/FragmentBuilder.h"
#include "checks/link/Linker.h"
#include "checks/model/GradedFile.h"

namespace widthlint {

/// Decides the linked programs of one file in this process, and fills in the tasks. They share
/// their answers and their budget.
void decideTasks(llvm::ArrayRef<Project::Task*> tasks, const Settings& settings);

GradedFile gradeOutcome(Outcome linked);

/// Moves the file's findings and gaps to its report, and grades the findings that were there. All
/// levels stay.
void addFindings(UnitReport& report, GradedFile& file, const Settings& settings);

/// Links a file that is all that can be seen, as in an editor, and keeps the findings at the
/// settings' level or above.
UnitReport linkAlone(UnitAnalysis unit, const Settings& settings);

/// Runs `work` on a stack that is deep enough: lowering and reasoning recurse along expressions.
void onDeepStack(llvm::function_ref<void()> work);

}  // namespace widthlint
