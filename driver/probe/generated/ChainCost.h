#pragma once

#include "driver/probe/chain/Replay.h"
#include "driver/probe/device/Gpu.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// Times the chain alone, narrow against wide: each thread runs it once and copies the element.
class ChainCost {
 public:
  explicit ChainCost(Gpu& gpu);

  /// `module` was compiled from `costSource`.
  llvm::json::Object measure(const Replay& replay, const Inputs& witness, void* module);

 private:
  Gpu& gpu_;
  uint64_t input_;
  uint64_t output_;
};

}  // namespace widthlint::probing
