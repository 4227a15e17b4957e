// Buffers of many GiB in a few MiB of memory, for tests of large tensors.
//
// A large buffer is a range of addresses behind which one small block is mapped again and again.
// Such pages hold each other's bytes, so only the parts that a `Layout` names, which get pages of
// their own, may be checked. Unmapped addresses lie on both sides: a negative offset faults.
//
// Needs C++17 and -ldl. It loads the CUDA driver when it runs, and needs no toolkit.
#pragma once

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace widthlint::sparse {

/// A NaN in every floating-point type.
constexpr uint8_t kPoison = 0xff;
/// The least that a GPU maps.
constexpr uint64_t kPageBytes = 2 << 20;

// The CUDA driver's CUmemLocation, CUmemAllocationProp and CUmemAccessDesc.
struct Location {
  int type = 1;  // A device.
  int id = 0;
};
struct AllocationProperties {
  int type = 1;  // Pinned.
  int handleTypes = 0;
  Location location;
  void* windowsMetadata = nullptr;
  uint64_t flags = 0;
};
struct AccessRights {
  Location location;
  int flags = 3;  // Read and write.
};

/// Virtual memory, of a GPU or of the host. An address or a block of 0 is a failure.
class Pages {
 public:
  virtual ~Pages() = default;

  virtual uint64_t freeBytes() = 0;
  virtual uint64_t allocate(uint64_t bytes) = 0;
  virtual void free(uint64_t address) = 0;
  virtual uint64_t reserve(uint64_t bytes) = 0;
  virtual void unreserve(uint64_t address, uint64_t bytes) = 0;
  virtual uint64_t create(uint64_t bytes) = 0;
  /// The block lasts until it is unmapped too.
  virtual void release(uint64_t block) = 0;
  virtual bool map(uint64_t address, uint64_t block, uint64_t bytes) = 0;
  virtual bool allowAccess(uint64_t address, uint64_t bytes) = 0;
  virtual void unmap(uint64_t address, uint64_t bytes) = 0;
  virtual void set(uint64_t address, uint8_t byte, uint64_t bytes) = 0;
  /// Either side may be the host's.
  virtual void copy(void* to, const void* from, uint64_t bytes) = 0;
  /// Waits for the device. Returns the name of its error, or null.
  virtual const char* synchronize() = 0;
};

inline void* pointerAt(uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

class HostPages : public Pages {
 public:
  uint64_t freeBytes() override { return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE); }
  uint64_t allocate(uint64_t bytes) override { return reinterpret_cast<uint64_t>(malloc(bytes)); }
  void free(uint64_t address) override { std::free(pointerAt(address)); }
  uint64_t reserve(uint64_t bytes) override {
    void* start =
        mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? 0 : reinterpret_cast<uint64_t>(start);
  }
  void unreserve(uint64_t address, uint64_t bytes) override { munmap(pointerAt(address), bytes); }
  uint64_t create(uint64_t bytes) override {
    const int file = static_cast<int>(syscall(SYS_memfd_create, "widthlint", 0));
    if (file >= 0 && ftruncate(file, static_cast<off_t>(bytes)) == 0) return file + 1;
    close(file);
    return 0;
  }
  void release(uint64_t block) override { close(static_cast<int>(block - 1)); }
  bool map(uint64_t address, uint64_t block, uint64_t bytes) override {
    return mmap(pointerAt(address), bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                static_cast<int>(block - 1), 0) != MAP_FAILED;
  }
  bool allowAccess(uint64_t, uint64_t) override { return true; }
  void unmap(uint64_t, uint64_t) override {}  // `unreserve` does it.
  void set(uint64_t address, uint8_t byte, uint64_t bytes) override {
    memset(pointerAt(address), byte, bytes);
  }
  void copy(void* to, const void* from, uint64_t bytes) override { memcpy(to, from, bytes); }
  const char* synchronize() override { return nullptr; }
};

/// The first visible CUDA device, in the context that the CUDA runtime uses too.
class GpuPages : public Pages {
 public:
  /// Null without a GPU.
  static std::unique_ptr<Pages> open() {
    auto gpu = std::make_unique<GpuPages>();
    gpu->driver_ = dlopen("libcuda.so.1", RTLD_NOW);
    if (!gpu->driver_ || gpu->invoke("cuInit", 0U) != 0 ||
        gpu->invoke("cuDevicePrimaryCtxRetain", &gpu->context_, 0) != 0)
      return nullptr;
    return gpu;
  }

  uint64_t freeBytes() override {
    uint64_t unused = 0;
    uint64_t total = 0;
    call("cuMemGetInfo_v2", &unused, &total);
    return unused;
  }
  uint64_t allocate(uint64_t bytes) override { return make("cuMemAlloc_v2", bytes); }
  void free(uint64_t address) override { call("cuMemFree_v2", address); }
  uint64_t reserve(uint64_t bytes) override {
    return make("cuMemAddressReserve", bytes, kNone, kNone, kNone);
  }
  void unreserve(uint64_t address, uint64_t bytes) override {
    call("cuMemAddressFree", address, bytes);
  }
  uint64_t create(uint64_t bytes) override {
    const AllocationProperties properties;
    return make("cuMemCreate", bytes, &properties, kNone);
  }
  void release(uint64_t block) override { call("cuMemRelease", block); }
  bool map(uint64_t address, uint64_t block, uint64_t bytes) override {
    return call("cuMemMap", address, bytes, kNone, block, kNone) == 0;
  }
  bool allowAccess(uint64_t address, uint64_t bytes) override {
    const AccessRights rights;
    return call("cuMemSetAccess", address, bytes, &rights, size_t{1}) == 0;
  }
  void unmap(uint64_t address, uint64_t bytes) override { call("cuMemUnmap", address, bytes); }
  void set(uint64_t address, uint8_t byte, uint64_t bytes) override {
    call("cuMemsetD8_v2", address, byte, bytes);
  }
  void copy(void* to, const void* from, uint64_t bytes) override {
    call("cuMemcpy", to, from, bytes);
  }
  const char* synchronize() override {
    const char* name = nullptr;
    if (const int status = call("cuCtxSynchronize")) invoke("cuGetErrorName", status, &name);
    return name;
  }

 private:
  static constexpr uint64_t kNone = 0;

  template <typename... Arguments>
  int invoke(const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver_, name));
    return function ? function(arguments...) : -1;
  }
  /// A framework's worker thread may have no context yet.
  template <typename... Arguments>
  int call(const char* name, Arguments... arguments) {
    invoke("cuCtxSetCurrent", context_);
    return invoke(name, arguments...);
  }
  template <typename... Arguments>
  uint64_t make(const char* name, Arguments... arguments) {
    uint64_t made = 0;
    return call(name, &made, arguments...) == 0 ? made : 0;
  }

  void* driver_ = nullptr;
  void* context_ = nullptr;
};

/// Which buffers are sparse, and where they have pages of their own.
struct Layout {
  uint64_t sparseAbove = UINT64_MAX;  ///< In bytes.
  /// As fractions of a buffer's length, so that one layout serves buffers of every element type.
  std::vector<std::pair<double, double>> own;
  uint64_t sharedPages = 4;  ///< The length of the block that is mapped repeatedly.
};

struct Usage {
  uint64_t peakBytes = 0;
  uint64_t largestRequest = 0;
  uint64_t sparseBuffers = 0;
  uint64_t refusedRequests = 0;
};

/// Gives out poisoned buffers. Not thread-safe.
class Allocator {
 public:
  // A fifth is left for kernels' code and stacks, and for other processes.
  explicit Allocator(std::unique_ptr<Pages> pages)
      : pages_(std::move(pages)), mostBytes_(pages_->freeBytes() / 5 * 4) {}
  ~Allocator() {
    while (!buffers_.empty()) free(pointerAt(buffers_.begin()->first));
  }

  Pages& pages() { return *pages_; }
  /// For the buffers that are allocated from now on.
  void setLayout(Layout layout) { layout_ = std::move(layout); }
  /// Since it was last taken.
  Usage takeUsage() { return std::exchange(usage_, Usage{bytesInUse_}); }

  /// Null if the memory does not suffice.
  void* allocate(uint64_t bytes) {
    if (bytes == 0) return nullptr;
    usage_.largestRequest = std::max(usage_.largestRequest, bytes);
    Buffer buffer;
    if (!(bytes < kPageBytes ? allocatePlain(bytes, buffer) : allocateMapped(bytes, buffer))) {
      discard(buffer);
      ++usage_.refusedRequests;
      return nullptr;
    }
    for (const Block& block : buffer.blocks) pages_->set(block.address, kPoison, block.bytes);
    pages_->synchronize();
    const uint64_t address = buffer.address;
    buffers_[address] = std::move(buffer);
    return pointerAt(address);
  }

  void free(void* pointer) {
    const auto found = buffers_.find(reinterpret_cast<uint64_t>(pointer));
    if (found == buffers_.end()) return;
    pages_->synchronize();
    discard(found->second);
    buffers_.erase(found);
  }

  /// Repeats `bytes` of one pattern over the buffer's own pages, and of another over the rest.
  void fill(void* pointer, const void* own, const void* shared, uint64_t bytes) {
    const auto found = buffers_.find(reinterpret_cast<uint64_t>(pointer));
    if (found == buffers_.end()) return;
    for (const Block& block : found->second.blocks) {
      uint64_t done = std::min(bytes, block.bytes);
      pages_->copy(pointerAt(block.address), block.isShared ? shared : own, done);
      for (; done < block.bytes; done *= 2)
        pages_->copy(pointerAt(block.address + done), pointerAt(block.address),
                     std::min(done, block.bytes - done));
    }
    pages_->synchronize();
  }

 private:
  /// What 2^31 elements of 16 bytes span, so that any 32-bit offset stays clear of other buffers.
  static constexpr uint64_t kGuardBytes = uint64_t{32} << 30;
  /// Buffers that are padded to whole tiles hold a slice a little off its fraction.
  static constexpr double kMarginBytes = 256 << 10;

  struct Block {
    uint64_t handle;
    uint64_t address;  ///< Where it was first mapped.
    uint64_t bytes;
    bool isShared;
  };
  struct Buffer {
    uint64_t address = 0;
    uint64_t reservedBytes = 0;  ///< With both guards; 0 for a plain allocation.
    std::vector<Block> blocks;
    std::vector<std::pair<uint64_t, uint64_t>> mappings;
  };

  void count(Buffer& buffer, const Block& block) {
    buffer.blocks.push_back(block);
    bytesInUse_ += block.bytes;
    usage_.peakBytes = std::max(usage_.peakBytes, bytesInUse_);
  }

  bool allocatePlain(uint64_t bytes, Buffer& buffer) {
    buffer.address = pages_->allocate(bytes);
    if (buffer.address != 0) count(buffer, {0, buffer.address, bytes, false});
    return buffer.address != 0;
  }

  std::vector<bool> ownPages(uint64_t bytes) const {
    // With the margin, a kernel that reads a tile past the end does not fault at some sizes only.
    const uint64_t count = (bytes + static_cast<uint64_t>(kMarginBytes)) / kPageBytes + 1;
    std::vector<bool> own(count, bytes <= layout_.sparseAbove);
    const auto pageAt = [&](double fraction, double margin) {
      const double page = (fraction * static_cast<double>(bytes) + margin) / kPageBytes;
      return std::min(static_cast<uint64_t>(std::max(page, 0.0)), count - 1);
    };
    for (const auto& [from, to] : layout_.own)
      for (uint64_t page = pageAt(from, -kMarginBytes); page <= pageAt(to, kMarginBytes); ++page)
        own[page] = true;
    return own;
  }

  bool mapPages(Buffer& buffer, uint64_t first, uint64_t pages, bool isShared) {
    const uint64_t address = buffer.address + first * kPageBytes;
    const uint64_t bytes = pages * kPageBytes;
    uint64_t handle = 0;
    for (const Block& block : buffer.blocks)
      if (isShared && block.isShared && block.bytes == bytes) handle = block.handle;
    if (handle == 0) {
      if (bytesInUse_ + bytes > mostBytes_) return false;
      handle = pages_->create(bytes);
      if (handle == 0) return false;
      count(buffer, {handle, address, bytes, isShared});
    }
    if (!pages_->map(address, handle, bytes)) return false;
    buffer.mappings.emplace_back(address, bytes);
    return true;
  }

  bool allocateMapped(uint64_t bytes, Buffer& buffer) {
    // A size that wrapped may be of any magnitude. No GPU holds a TiB, and mapping one takes
    // minutes.
    if (bytes > uint64_t{1} << 40) return false;
    const std::vector<bool> own = ownPages(bytes);
    const uint64_t span = own.size() * kPageBytes;
    const uint64_t start = pages_->reserve(span + 2 * kGuardBytes);
    if (start == 0) return false;
    buffer.address = start + kGuardBytes;
    buffer.reservedBytes = span + 2 * kGuardBytes;
    usage_.sparseBuffers += bytes > layout_.sparseAbove;
    for (uint64_t page = 0; page < own.size();) {
      uint64_t end = page;
      while (end < own.size() && own[end] == own[page]) ++end;
      // A block is mapped whole, so a single page fills what is left of a shared stretch.
      for (const bool isOwn = own[page]; page < end;) {
        const uint64_t left = end - page;
        const uint64_t pages = isOwn ? left : left >= layout_.sharedPages ? layout_.sharedPages : 1;
        if (!mapPages(buffer, page, pages, !isOwn)) return false;
        page += pages;
      }
    }
    return pages_->allowAccess(buffer.address, span);
  }

  void discard(const Buffer& buffer) {
    for (const Block& block : buffer.blocks) bytesInUse_ -= block.bytes;
    if (buffer.reservedBytes == 0) return pages_->free(buffer.address);
    for (const auto& [address, bytes] : buffer.mappings) pages_->unmap(address, bytes);
    for (const Block& block : buffer.blocks) pages_->release(block.handle);
    pages_->unreserve(buffer.address - kGuardBytes, buffer.reservedBytes);
  }

  std::unique_ptr<Pages> pages_;
  uint64_t mostBytes_;
  uint64_t bytesInUse_ = 0;
  Layout layout_;
  Usage usage_;
  std::map<uint64_t, Buffer> buffers_;
};

}  // namespace widthlint::sparse
