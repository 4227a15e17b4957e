#pragma once

// Applies the fixes of a report, for `--fix`. Fixes may overlap or depend on each other, so the
// edits go into a draft in memory (Draft.h), which is analyzed again before anything is saved.

#include "driver/fix/Draft.h"
#include "driver/project/AnalyzeProject.h"

namespace widthlint {

/// Erases the findings that are not to be repaired.
using FindingFilter = llvm::function_ref<llvm::Error(Report&)>;

struct FixOptions {
  bool allowsUnsafe = false;
  bool insertsGuards = false;  ///< In place of widening.
  FindingFilter filter;
};

struct FixResult {
  Draft draft;
  Report before;
  Report after;                      ///< Of the draft, which is not yet saved.
  std::vector<std::string> remarks;  ///< The failing sizes before and after, and what was left.
};

/// Applies the findings' fixes in memory and analyzes the result, until no fix is left. A fix that
/// adds a compiler error or an ABI mismatch to any file is taken back.
llvm::Expected<FixResult> fixProject(ProjectOptions project, const FixOptions& options);

/// The draft's changes as a unified diff, with paths relative to `root`.
std::string patchOf(const Draft& draft, const std::string& root);

}  // namespace widthlint
