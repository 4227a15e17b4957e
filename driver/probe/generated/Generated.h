#pragma once

// The probe that needs none of the user's code. It runs a finding's index arithmetic in the
// original types and in 64 bits, and compares what the two do. That shows the wrap, but not that a
// real call reaches it.

#include "driver/probe/device/SparseBuffer.h"
#include "driver/probe/generated/Runner.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// Runs the chain narrow and wide, at the witness and at its controls, and gives the verdict with
/// its evidence. The result means nothing if the buffer's memory has a failure afterwards.
llvm::json::Object probeChain(const Replay& replay, const Inputs& witness, Runner& runner,
                              SparseBuffer& buffer, uint64_t seed);

}  // namespace widthlint::probing
