#pragma once

#include "checks/model/Builder.h"

namespace widthlint {

/// Takes a contract's condition as a fact from here on, and asks it of the call, if one is visible.
void addContract(Builder& builder, ValueId condition, const std::string& text, OriginId call);

}  // namespace widthlint
