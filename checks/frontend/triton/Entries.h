#pragma once

#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {

/// The functions of a file from which the analysis may start.
struct Entries {
  /// Host functions that launch, or call one that does, with callers ahead of their callees. Null
  /// stands for the top level of the file.
  std::vector<const Node*> wrappers;
  /// Triton functions, with callers ahead of their callees.
  std::vector<const Node*> kernels;
};

Entries findEntries(Unit& unit);

/// Lowers `entry` as often as it takes to learn the types of its values.
Lowered lowerEntry(Unit& unit, const Node* entry);

}  // namespace widthlint::triton
