#pragma once

#include "driver/probe/device/SparseBuffer.h"
#include "driver/probe/generated/Runner.h"

namespace widthlint::probing {

/// What one real access did.
struct Touch {
  int64_t byteOffset = 0;
  uint64_t loaded = 0;
  bool rebased = false;  ///< It lay beyond the reserved addresses, so its base was moved.

  friend bool operator==(const Touch&, const Touch&) = default;
};

struct Accesses {
  Touch narrow;
  Touch wide;
  std::optional<std::string> flaw;  ///< Why they prove nothing.

  friend bool operator==(const Accesses&, const Accesses&) = default;
};

/// Performs the chain's access in its `narrow` variant and in 64 bits. Before each, both elements
/// and a red zone around them get the same seeded bytes, which differ between the two elements.
/// After each, nothing but its own element may have changed.
Accesses performAccesses(Runner& runner, SparseBuffer& buffer, Variant narrow, const Inputs& inputs,
                         unsigned elementSize, uint64_t seed);

}  // namespace widthlint::probing
