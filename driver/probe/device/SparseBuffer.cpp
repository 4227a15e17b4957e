#include "driver/probe/device/SparseBuffer.h"

#include <algorithm>

namespace widthlint::probing {
namespace {

// The span is halved until it can be reserved. Offsets beyond it are reached by moving the base.
constexpr uint64_t kLargestSpan = uint64_t{1} << 43;
constexpr uint64_t kSmallestSpan = 64 * kMebibyte;
/// Two elements, each of which may lie across two pages.
constexpr size_t kMostPages = 4;

}  // namespace

SparseBuffer::SparseBuffer(Memory& memory) : memory_(memory) {
  for (uint64_t span = kLargestSpan; span >= kSmallestSpan; span /= 2) {
    const uint64_t start = memory.reserve(span);
    if (start == 0) continue;
    // In the middle of a page, so that the elements around a power of two share one.
    base_ = start + span / 2 + memory.pageSize() / 2;
    reach_ = static_cast<int64_t>(span / 2 - memory.pageSize());
    return;
  }
  memory.fail("no address space could be reserved");
}

uint64_t SparseBuffer::touch(uint64_t address) {
  const uint64_t size = memory_.pageSize();
  Page page{address / size * size, 0};
  const auto found = std::ranges::find(pages_, page.address, &Page::address);
  if (found != pages_.end()) {
    page = *found;
    pages_.erase(found);
  } else {
    if (pages_.size() < kMostPages) {
      page.block = memory_.create(size);
    } else {
      page.block = pages_.front().block;
      memory_.unmap(pages_.front().address, size);
      pages_.pop_front();
    }
    memory_.map(page.address, page.block, size, 1);
  }
  pages_.push_back(page);
  return page.address + size - address;
}

void SparseBuffer::write(uint64_t address, std::span<const std::byte> from) {
  while (!from.empty()) {
    const size_t count = std::min(touch(address), from.size());
    memory_.write(address, from.first(count));
    address += count;
    from = from.subspan(count);
  }
}

void SparseBuffer::read(uint64_t address, std::span<std::byte> into) {
  while (!into.empty()) {
    const size_t count = std::min(touch(address), into.size());
    memory_.read(address, into.first(count));
    address += count;
    into = into.subspan(count);
  }
}

}  // namespace widthlint::probing
