#pragma once

// Matches calls with definitions: by qualified name and number of parameters, and then by the types
// if any definition has exactly those. Two files may spell one type differently where a header is
// missing.

#include "checks/link/Project.h"

namespace widthlint {

/// "scale" for "ops::scale/3".
std::string plainNameOf(const std::string& symbol);

/// The functions among `files` that a call of `callee` may reach.
std::vector<Definition> definitionsOf(const Symbol& callee, const Project::Files& files);

}  // namespace widthlint
