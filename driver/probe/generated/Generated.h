#pragma once

#include "driver/probe/device/SparseBuffer.h"
#include "driver/probe/generated/Runner.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// Runs the chain narrow and wide, at the witness and at its controls, and gives the verdict with
/// its evidence. The result means nothing if the buffer's memory has a failure afterwards.
llvm::json::Object probeChain(const Replay& replay, const Inputs& witness, Runner& runner,
                              SparseBuffer& buffer, uint64_t seed);

}  // namespace widthlint::probing
