#pragma once

// The link step. Each function has been decided with free inputs. Its callees' results and guards
// come down to it, and then only its open questions go up the call graph, one caller at a time,
// until they are proved safe or reach an entry point.

#include "checks/link/Project.h"

namespace widthlint {

/// The faults that stand for the functions of one file, whichever entry point they start from.
struct LinkedFile {
  const Fragment* fragment = nullptr;
  Outcome outcome;
};

/// One result for each of `files`, in their order, and then for each file outside the run's paths
/// that stands in for one of their functions by expanding it.
std::vector<LinkedFile> link(std::span<const Fragment* const> files, Project& project);

}  // namespace widthlint
