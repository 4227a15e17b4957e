#pragma once

// A number from outside is assumed not to be negative, and a tensor not to be empty. But code that
// tests `window == -1`, `axis < 0` or `bias.size(0) == 0` expects such a value, and the assumption
// would prove all of that branch safe.

#include "checks/model/Program.h"

namespace widthlint {

/// Widens each input's range just enough for both outcomes of its tests against constants.
void admitSentinels(Program& program);

}  // namespace widthlint
