#pragma once

#include "checks/frontend/library/Library.h"

namespace widthlint {

struct Call;

/// What tells `call` from a call of another function with the same last name.
Usage usageOf(const Call& call);

}  // namespace widthlint
