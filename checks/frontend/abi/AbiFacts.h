#pragma once

// Where a value crosses into separately compiled code, no compiler checks that both sides agree on
// its layout. A host may pack an `int` into `void *args[]` for a kernel that reads an `int64_t`.
// This collects the signatures and struct layouts on such boundaries from one translation unit, for
// checks/rules/AbiMismatch.h to compare.

#include "checks/model/Coverage.h"
#include "checks/model/Layout.h"

namespace clang {
class ASTContext;
}

namespace widthlint {

struct PackedLaunch {
  Signature call;
  Signature kernel;
  bool isCertain = true;  ///< False if the branches that pick the two may never meet.
};

struct AbiFacts {
  std::vector<PackedLaunch> launches;  ///< Those whose kernel and `void *args[]` are both in sight.
  std::vector<Gap> gaps;               ///< For those whose kernel or list was not followed.
  Boundaries boundaries;
};

/// Looks at the functions of the main file, and at those that they use in the project's headers.
AbiFacts findAbiFacts(clang::ASTContext& context);

}  // namespace widthlint
