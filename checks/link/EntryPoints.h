#pragma once

// Decides whether a function's visible callers may vouch for it. One small or guarded caller never
// does: only the complete set of them can.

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
