#pragma once

// Matches the arguments of a call from Python with the parameters of the C++ function: keywords by
// the names in its binding, and those that are left out by their defaults there. The schema, the
// binding and the function may each be in a file of its own.

#include "checks/link/Project.h"

namespace widthlint {

struct PythonArgument {
  std::optional<size_t> given;  ///< Its position in `CallSite::before`.
  std::optional<Int> defaultValue;

  friend bool operator==(const PythonArgument&, const PythonArgument&) = default;
};

/// By parameter of `callee`. Only the positional arguments, unless the bindings that accept the
/// call agree on the rest.
std::vector<PythonArgument> argumentsByParameter(const CallSite& call, const Program& callee,
                                                 const Fragment& home, Project& project);

}  // namespace widthlint
