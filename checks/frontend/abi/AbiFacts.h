#pragma once

#include "checks/model/Layout.h"

namespace clang {
class ASTContext;
}

namespace widthlint {

struct PackedLaunch {
  Signature call;
  Signature kernel;
};

struct AbiFacts {
  std::vector<PackedLaunch> launches;  ///< Those whose kernel and `void *args[]` are both in sight.
  Boundaries boundaries;
};

/// Looks at the functions of the main file, and at those that they use in the project's headers.
AbiFacts findAbiFacts(clang::ASTContext& context);

}  // namespace widthlint
