#pragma once

#include "checks/rules/Rule.h"

namespace widthlint {

/// What a fault has in common with others that one repair would cure.
std::vector<std::string> causesOf(const Fault& fault, Question question, const Finding& finding);

}  // namespace widthlint
