#pragma once

#include <deque>

#include "driver/probe/device/Memory.h"

namespace widthlint::probing {

/// A buffer of terabytes in both directions from its base, of which only the few pages last
/// touched exist. No two of them share memory.
class SparseBuffer {
 public:
  explicit SparseBuffer(Memory& memory);

  Memory& memory() const { return memory_; }
  uint64_t base() const { return base_; }
  /// How far from the base, in either direction, bytes can be touched.
  int64_t reach() const { return reach_; }

  /// These map pages as they go. The four pages last touched stay in place.
  void write(uint64_t address, std::span<const std::byte> from);
  void read(uint64_t address, std::span<std::byte> into);

 private:
  struct Page {
    uint64_t address;
    Memory::Block block;
  };

  /// Maps the page of `address`, and returns how many bytes lie between there and its end.
  uint64_t touch(uint64_t address);

  Memory& memory_;
  uint64_t base_ = 0;
  int64_t reach_ = 0;
  std::deque<Page> pages_;  ///< The one last touched comes last.
};

}  // namespace widthlint::probing
