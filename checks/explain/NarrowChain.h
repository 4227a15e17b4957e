#pragma once

#include "checks/model/Candidate.h"
#include "checks/rules/Rule.h"

namespace widthlint {

NarrowChain narrowChainOf(const Fault& fault);

}  // namespace widthlint
