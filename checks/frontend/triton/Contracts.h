#pragma once

#include "checks/frontend/triton/python/Module.h"

namespace widthlint::triton {

/// A `# widthlint: assume` comment.
struct Contract {
  std::string text;
  python::Node condition;            ///< Each of its nodes spans the comment's text.
  std::optional<std::string> error;  ///< Why it cannot be used.
};

/// By the statement from which they hold.
using Contracts = std::multimap<const python::Node*, Contract>;

Contracts contractsIn(const python::Module& module);

}  // namespace widthlint::triton
