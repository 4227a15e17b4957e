#pragma once

#include <set>

#include "driver/probe/device/Gpu.h"
#include "driver/probe/kernel/Staging.h"

namespace widthlint::probing {

/// The buffers of a real kernel. Each is one block of memory, mapped again and again over
/// gigabytes. The blocks that hold the intended and the wrapped element are not shared.
class KernelMemory {
 public:
  explicit KernelMemory(Gpu& gpu);

  /// Maps what `staging` needs, and returns its setup with real addresses.
  KernelSetup bind(const Staging& staging);
  /// Gives every buffer its first content again. `seedKernel` is a module's `widthlint_seed`.
  void initialize(void* seedKernel, uint64_t seed);

  uint64_t data() const { return data_; }
  uint64_t packedArguments() const { return packedArguments_; }
  KernelRecord& record() const { return record_ ? *record_ : absentRecord_; }

 private:
  uint64_t repeatBlock(uint64_t blockBytes, uint64_t before, uint64_t after);
  uint64_t addressOf(int64_t index) const { return data_ + index * kDataBlockBytes; }
  /// Maps the shared block at each index from `first` up to `last` that has none.
  void cover(int64_t first, int64_t last);
  void replace(int64_t index, Memory::Block block);
  void separate(std::set<int64_t> indices);

  Gpu& gpu_;
  uint64_t data_ = 0;
  Memory::Block shared_ = 0;
  std::array<Memory::Block, 2> own_{};
  std::set<int64_t> covered_;
  std::set<int64_t> separated_;
  uint64_t zeros_ = 0;
  uint64_t pointers_ = 0;
  std::vector<uint64_t> tables_;
  uint64_t packedArguments_ = 0;
  KernelRecord* record_ = nullptr;
  mutable KernelRecord absentRecord_{};
};

}  // namespace widthlint::probing
