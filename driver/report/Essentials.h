#pragma once

#include <string>
#include <vector>

#include "checks/model/Finding.h"
#include "driver/report/SourceCache.h"

namespace widthlint {

/// The trace without the steps that another one already shows, such as `a * b` beside
/// `int x = a * b`.
std::vector<TraceStep> essentialSteps(const std::vector<TraceStep>& trace);

/// The few of those that say most: narrow ones, nearest to the finding's line, in their order.
std::vector<TraceStep> keySteps(const Finding& finding, size_t most);

/// The inputs that the sink's value is made of, as the source spells them. Left out are
/// coordinates that are 0, and what only the model has.
struct EssentialInputs {
  using Values = std::vector<std::pair<std::string, Int>>;
  Values sizes;
  Values coordinates;
};

/// `finding` must have a witness.
EssentialInputs essentialInputs(const Finding& finding);

/// What `--fix` would write, or why it would not. Empty if the finding is not about width.
std::string describeRepair(const Finding& finding, SourceCache& sources);

}  // namespace widthlint
