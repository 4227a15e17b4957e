#pragma once

#include "checks/rules/Rule.h"

namespace widthlint {

/// What the witness means to a person: the size at which it fails, and what then happens.
std::vector<std::string> notesOn(const Fault& fault);

}  // namespace widthlint
