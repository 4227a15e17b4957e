// The sparse allocator as a C library, for PyTorch and for widthlint/sparse.py.

#include <mutex>

#include "driver/probe/entry/widthlint/include/widthlint/sparse.h"

namespace {

namespace sparse = widthlint::sparse;

std::mutex mutex;
/// Never destroyed: a framework frees its tensors while the process ends.
sparse::Allocator* allocator = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

bool widthlint_open(bool onHost) {
  const std::scoped_lock lock(mutex);
  if (allocator) return true;
  std::unique_ptr<sparse::Pages> pages =
      onHost ? std::make_unique<sparse::HostPages>() : sparse::GpuPages::open();
  if (pages) allocator = new sparse::Allocator(std::move(pages));
  return allocator != nullptr;
}

/// `own` holds `count` pairs of fractions.
void widthlint_set_layout(uint64_t sparseAbove, uint64_t sharedPages, const double* own,
                          uint64_t count) {
  const std::scoped_lock lock(mutex);
  sparse::Layout layout{sparseAbove, {}, sharedPages};
  for (uint64_t i = 0; i < count; ++i) layout.own.emplace_back(own[2 * i], own[2 * i + 1]);
  allocator->setLayout(std::move(layout));
}

// The next two have the signatures that torch.cuda.memory.CUDAPluggableAllocator asks for.
void* widthlint_allocate(size_t bytes, int /*device*/, void* /*stream*/) {
  const std::scoped_lock lock(mutex);
  return allocator->allocate(bytes);
}

void widthlint_free(void* buffer, size_t /*bytes*/, int /*device*/, void* /*stream*/) {
  const std::scoped_lock lock(mutex);
  allocator->free(buffer);
}

void widthlint_fill(void* buffer, const void* own, const void* shared, uint64_t bytes) {
  const std::scoped_lock lock(mutex);
  allocator->fill(buffer, own, shared, bytes);
}

void widthlint_take_usage(sparse::Usage* usage) {
  const std::scoped_lock lock(mutex);
  *usage = allocator->takeUsage();
}

void widthlint_copy(void* to, const void* from, uint64_t bytes) {
  allocator->pages().copy(to, from, bytes);
}

const char* widthlint_synchronize() { return allocator->pages().synchronize(); }
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
