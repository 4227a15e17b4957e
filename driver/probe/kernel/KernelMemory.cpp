#include "driver/probe/kernel/KernelMemory.h"

#include <bit>

#include "llvm/Support/MathExtras.h"

namespace widthlint::probing {
namespace {

constexpr int64_t kBlock = kDataBlockBytes;
constexpr int64_t kReach = (int64_t{1} << 41) / kBlock;  // In blocks, to either side.
constexpr int64_t kNeighbors = 8;
constexpr unsigned kSeedThreads = 256;

}  // namespace

KernelMemory::KernelMemory(Gpu& gpu)
    : gpu_(gpu),
      shared_(gpu.create(kBlock)),
      own_{gpu.create(kBlock), gpu.create(kBlock)},
      zeros_(repeatBlock(kBlock, kZerosBefore, kZerosAfter)),
      pointers_(repeatBlock(kTableBlockBytes, 0, kTableAfter)),
      packedArguments_(gpu.allocate(sizeof(PackedArguments))),
      record_(static_cast<KernelRecord*>(gpu.allocateShared(sizeof(KernelRecord)))) {
  const uint64_t start = gpu.reserve(2 * kReach * kBlock);
  if (start == 0) gpu.fail("no address space could be reserved");
  data_ = start + kReach * kBlock;
}

uint64_t KernelMemory::repeatBlock(uint64_t blockBytes, uint64_t before, uint64_t after) {
  const uint64_t start = gpu_.reserve(before + after);
  gpu_.map(start, gpu_.create(blockBytes), blockBytes, (before + after) / blockBytes);
  return start + before;
}

void KernelMemory::cover(int64_t first, int64_t last) {
  last = std::min(last, kReach);
  for (int64_t index = std::max(first, -kReach); index < last; ++index) {
    const int64_t start = index;
    while (index < last && covered_.insert(index).second) ++index;
    if (index > start) gpu_.map(addressOf(start), shared_, kBlock, index - start);
  }
}

void KernelMemory::replace(int64_t index, Memory::Block block) {
  gpu_.unmap(addressOf(index), kBlock);
  gpu_.map(addressOf(index), block, kBlock, 1);
}

void KernelMemory::separate(std::set<int64_t> indices) {
  if (indices == separated_) return;
  for (const int64_t index : separated_) replace(index, shared_);
  separated_ = std::move(indices);
  auto block = own_.begin();
  for (const int64_t index : separated_) replace(index, *block++);
}

KernelSetup KernelMemory::bind(const Staging& staging) {
  KernelSetup setup = staging.setup;
  cover(-static_cast<int64_t>(staging.dataBefore) / kBlock,
        static_cast<int64_t>(staging.dataAfter) / kBlock);
  std::set<int64_t> indices;
  for (Expectation* expected : {&setup.intended, &setup.wrapped}) {
    const int64_t index = llvm::divideFloorSigned(static_cast<int64_t>(expected->address), kBlock);
    cover(index - kNeighbors, index + kNeighbors);
    const bool mapped = covered_.contains(index);
    expected->address = mapped ? data_ + expected->address : 0;
    if (mapped) indices.insert(index);
  }
  if (setup.intended.address != setup.wrapped.address) separate(std::move(indices));

  while (std::ssize(tables_) < staging.tableCount)
    tables_.push_back(repeatBlock(kTableBlockBytes, kTableBlockBytes, kTableAfter));
  std::ranges::copy(tables_, setup.tables);
  setup.data = data_;
  setup.zeros = zeros_;
  setup.pointers = pointers_;
  setup.record = std::bit_cast<uint64_t>(record_);
  return setup;
}

void KernelMemory::initialize(void* seedKernel, uint64_t seed) {
  std::set<int64_t> blocks = separated_;
  int64_t sharedIndex = 0;
  while (!blocks.insert(sharedIndex).second) ++sharedIndex;
  for (const int64_t index : blocks) {
    uint64_t address = addressOf(index);
    uint64_t blockSeed = seed + index;
    gpu_.run({.function = seedKernel,
              .grid = {kBlock / sizeof(uint64_t) / kSeedThreads, 1, 1},
              .block = {kSeedThreads, 1, 1},
              .arguments = {&address, &blockSeed}});
  }
  gpu_.fill(zeros_, 0, kBlock);
  gpu_.fill(packedArguments_, 0, sizeof(PackedArguments));
  record() = {};
}

}  // namespace widthlint::probing
