#pragma once

#include <string>
#include <vector>

#include "checks/model/Finding.h"

namespace widthlint {

/// The trace without the steps that another one already shows, such as `a * b` beside
/// `int x = a * b`.
std::vector<TraceStep> essentialSteps(const std::vector<TraceStep>& trace);

/// Names in a witness. Left out are coordinates that are 0, and sizes that play no part.
struct EssentialInputs {
  std::vector<std::string> sizes;
  std::vector<std::string> coordinates;
};

/// `finding` must have a witness.
EssentialInputs essentialInputs(const Finding& finding);

}  // namespace widthlint
