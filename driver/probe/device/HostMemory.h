#pragma once

#include "driver/probe/device/Memory.h"

namespace widthlint::probing {

/// The process's own address space. What it reserves lasts as long as the process.
class HostMemory : public Memory {
 public:
  uint64_t pageSize() const override { return 2 * kMebibyte; }
  uint64_t reserve(uint64_t bytes) override;
  Block create(uint64_t bytes) override;
  void map(uint64_t address, Block block, uint64_t bytes, uint64_t count) override;
  void unmap(uint64_t address, uint64_t bytes) override;
  void read(uint64_t address, std::span<std::byte> into) override;
  void write(uint64_t address, std::span<const std::byte> from) override;

 private:
  void check(bool succeeded, const char* call);
};

}  // namespace widthlint::probing
