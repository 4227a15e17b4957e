#pragma once

#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/Exposure.h"

namespace widthlint::triton {

/// A function from which the analysis may start.
struct Entry {
  const Node* function = nullptr;  ///< Null for the top level of the file.
  bool isKernel = false;           ///< A Triton function.
  Exposure exposure = Exposure::Public;
  bool isSample = false;  ///< A test, a benchmark or a script's own run, which picks its own sizes.
};

/// The Triton functions, and the host functions that lead to a launch or to a C++ extension.
/// Callers come ahead of their callees.
std::vector<Entry> findEntries(Unit& unit);

/// Lowers `entry` as often as it takes to learn the types of its values.
Lowered lowerEntry(Unit& unit, const Node* entry);

}  // namespace widthlint::triton
