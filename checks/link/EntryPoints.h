#pragma once

// Decides whether all of a function's callers are known. Only then may their guards clear it: one
// caller with small sizes says nothing of those that are out of sight.

#include "checks/link/Project.h"

namespace widthlint {

struct CallerCoverage {
  enum class Kind {
    Entry,    ///< Anyone may call it, so its faults under free inputs stand.
    Guarded,  ///< The project's callers are all known; only a caller from outside could differ.
    Covered,  ///< Every use of it was followed.
  };

  /// A function of another file with calls of it, which go by the name `callee`.
  struct Caller : Definition {
    std::string callee;
  };

  Kind kind = Kind::Entry;
  std::vector<Caller> callers;
  /// Files that expand it themselves, and so hold the faults that it has in their context.
  std::vector<const Fragment*> followers;
};

CallerCoverage callerCoverageOf(Definition definition, Project& project);

}  // namespace widthlint
