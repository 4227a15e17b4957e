#include "driver/probe/device/HostMemory.h"

#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>

namespace widthlint::probing {
namespace {

constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void* pointerTo(uint64_t address) { return std::bit_cast<void*>(address); }

}  // namespace

void HostMemory::check(bool succeeded, const char* call) {
  if (!succeeded) fail(std::string(call) + " failed: " + std::strerror(errno));
}

uint64_t HostMemory::reserve(uint64_t bytes) {
  void* const start = mmap(nullptr, bytes + pageSize(), PROT_NONE, kUnbacked, -1, 0);
  if (start == MAP_FAILED) return 0;
  return (std::bit_cast<uint64_t>(start) + pageSize() - 1) / pageSize() * pageSize();
}

Memory::Block HostMemory::create(uint64_t bytes) {
  // The wheel's glibc 2.17 has no wrapper for this call.
  const int file = static_cast<int>(syscall(SYS_memfd_create, "widthlint-probe", MFD_CLOEXEC));
  check(file >= 0 && ftruncate(file, static_cast<off_t>(bytes)) == 0, "memfd_create");
  countCreated(bytes);
  return file;
}

void HostMemory::map(uint64_t address, Block block, uint64_t bytes, uint64_t count) {
  for (uint64_t i = 0; i < count && !failure(); ++i)
    check(mmap(pointerTo(address + i * bytes), bytes, PROT_READ | PROT_WRITE,
               MAP_SHARED | MAP_FIXED, static_cast<int>(block), 0) != MAP_FAILED,
          "mmap");
}

void HostMemory::unmap(uint64_t address, uint64_t bytes) {
  if (failure()) return;
  check(mmap(pointerTo(address), bytes, PROT_NONE, kUnbacked | MAP_FIXED, -1, 0) != MAP_FAILED,
        "mmap");
}

void HostMemory::read(uint64_t address, std::span<std::byte> into) {
  if (!failure()) std::memcpy(into.data(), pointerTo(address), into.size());
}

void HostMemory::write(uint64_t address, std::span<const std::byte> from) {
  if (!failure()) std::memcpy(pointerTo(address), from.data(), from.size());
}

}  // namespace widthlint::probing
