#pragma once

// A 32-bit offset wraps only in a buffer of gigabytes, but a probe touches few of its pages. So it
// reserves the addresses, and maps memory only where it is needed (SparseBuffer.h). This is the
// interface for that, which Gpu.h and HostMemory.h implement. The rest of the folder compiles and
// isolates the code that runs.

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace widthlint::probing {

constexpr uint64_t kMebibyte = uint64_t{1} << 20;
constexpr uint64_t kGibibyte = uint64_t{1} << 30;

/// Address space and physical memory, managed apart. The first failure is kept and makes every
/// later call do nothing, so callers check `failure()` once, before they trust a result.
class Memory {
 public:
  using Block = uint64_t;

  virtual ~Memory() = default;

  virtual uint64_t pageSize() const = 0;
  /// Addresses with nothing behind them, or 0 if there are not that many.
  virtual uint64_t reserve(uint64_t bytes) = 0;
  /// Physical memory, in whole pages. It may be mapped at any number of addresses.
  virtual Block create(uint64_t bytes) = 0;
  /// Maps `block`, of `bytes`, `count` times in a row.
  virtual void map(uint64_t address, Block block, uint64_t bytes, uint64_t count) = 0;
  virtual void unmap(uint64_t address, uint64_t bytes) = 0;
  virtual void read(uint64_t address, std::span<std::byte> into) = 0;
  virtual void write(uint64_t address, std::span<const std::byte> from) = 0;

  /// All physical memory taken so far.
  uint64_t bytesCreated() const { return bytesCreated_; }
  const std::optional<std::string>& failure() const { return failure_; }
  void fail(const std::string& reason) {
    if (!failure_) failure_ = reason;
  }

 protected:
  void countCreated(uint64_t bytes) { bytesCreated_ += bytes; }

 private:
  uint64_t bytesCreated_ = 0;
  std::optional<std::string> failure_;
};

}  // namespace widthlint::probing
