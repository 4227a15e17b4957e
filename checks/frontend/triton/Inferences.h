#pragma once

#include <set>

#include "checks/frontend/triton/Origins.h"

namespace widthlint::triton {

/// Python declares no types, so later code often shows what an earlier value was. A pass over an
/// entry function records that here, and the function is lowered again until nothing new is learnt.
struct Inferences {
  /// What the code reads of a tensor's shape.
  struct Axes {
    unsigned rank = 0;      ///< 0 if it is not known.
    unsigned leading = 0;   ///< How many dimensions are counted from the front.
    unsigned trailing = 0;  ///< How many from the back.
    bool isPermuted = false;

    friend bool operator==(const Axes&, const Axes&) = default;
  };

  std::map<std::pair<OriginId, std::string>, Axes> tensors;
  std::set<const Node*> pointerParameters;
  /// Compile-time branches whose arms give one variable different widths. As in Triton, each arm
  /// is a kernel of its own.
  std::set<const Node*> specializations;
  bool changed = false;
};

}  // namespace widthlint::triton
