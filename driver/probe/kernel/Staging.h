#pragma once

#include "driver/probe/chain/Replay.h"
#include "driver/probe/kernel/Bundle.h"
#include "driver/probe/runtime/KernelSetup.h"

namespace widthlint::probing {

/// How to launch a kernel for one input of the chain, and what to watch for.
struct Staging {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  /// It has no buffers and no time limit yet, and its expected addresses count from the data's
  /// base.
  KernelSetup setup{};
  int tableCount = 0;
  /// The part of the data, in bytes from its base, that the kernel is likely to touch.
  uint64_t dataBefore = 0;
  uint64_t dataAfter = 0;
  /// Values that the chain loads from memory which no argument was found to hold.
  std::vector<std::string> unplaced;
};

/// The host's arithmetic is not run: arguments and launch sizes are the chain's, in `hostWidth`.
llvm::Expected<Staging> stageKernel(const Replay& replay, const Inputs& inputs,
                                    const KernelSource& source, Width hostWidth);

/// Whether the value is already lost when the kernel is launched, in a step that running the kernel
/// does not repeat.
bool wrapsOnHost(const Replay& replay, const Inputs& inputs);

}  // namespace widthlint::probing
