#pragma once

// Python passes arguments to a C++ extension by the names in its binding, which need not be those
// of the C++ parameters, and leaves out those that have a default there.

#include <string>
#include <vector>

#include "checks/model/Integer.h"

namespace widthlint {

/// From `py::arg("cols") = 8`, or from a schema such as "scale(Tensor x, int cols=8) -> ()".
struct PythonSignature {
  struct Parameter {
    std::string name;
    std::optional<Int> defaultValue;  ///< Only an integer or a truth value.

    friend auto operator<=>(const Parameter&, const Parameter&) = default;
  };

  std::string name;
  std::vector<Parameter> parameters;

  friend auto operator<=>(const PythonSignature&, const PythonSignature&) = default;
};

}  // namespace widthlint
