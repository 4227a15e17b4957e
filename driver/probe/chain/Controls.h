#pragma once

#include "driver/probe/chain/Replay.h"

namespace widthlint::probing {

/// An input on which the narrow and the wide code must agree.
struct Control {
  std::string name;
  std::optional<Inputs> inputs;
  std::string absentBecause;
};

/// The last input before the boundary, then the sizes 1, 7, 31, 32 and 33.
std::vector<Control> controlsFor(const Replay& replay, const Inputs& witness);

/// The same sizes, with coordinates at which the chain fails, or else those of its last element.
Inputs failingElementOf(const Replay& replay, const Inputs& shape);

/// Other coordinates in the witness's shape that rightly reach the element which it wrongly does.
std::optional<Inputs> findCollision(const Replay& replay, const Inputs& witness);

/// The witness's shape, scaled down until no offset passes `mostElements` and both widths are
/// right, with the coordinates of its last element.
std::optional<Inputs> scaledDown(const Replay& replay, const Inputs& witness, Int mostElements);

}  // namespace widthlint::probing
