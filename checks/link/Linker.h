#pragma once

// A kernel's size check is often in another file than the kernel. The link step follows calls
// between files, by summaries and without their syntax trees.
//
// Each function has been decided with unconstrained (free) inputs. Its callees' results and guards
// are spliced into it. Then the questions that are still open go up the call graph, one caller at a
// time, until they are proved safe or reach an entry point.

#include "checks/link/Project.h"

namespace widthlint {

/// The faults that stand for the functions of one file, whichever entry point they start from.
struct LinkedFile {
  const Fragment* fragment = nullptr;
  Outcome outcome;
};

/// One result for each of `files`, in their order, and then for each file outside the run's paths
/// that stands in for one of their functions by expanding it. It moves the faults out of `files`.
std::vector<LinkedFile> link(std::span<Fragment* const> files, Project& project);

}  // namespace widthlint
