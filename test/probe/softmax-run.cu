// The whole example, uninstrumented, at [1, 2, 2^31+1] against a float64 reference.
// REQUIRES: gpu, nvcc
// RUN: nvcc -std=c++17 -arch=native -I%root -DREPAIRED %s -o %t.repaired -lcuda
// RUN: nvcc -std=c++17 -arch=native -I%root %s -o %t.buggy -lcuda
// RUN: exits 0 %t.repaired | FileCheck %s --check-prefix=REPAIRED
// RUN: exits 1 %t.buggy | FileCheck %s --check-prefix=BUGGY

// REPAIRED: column 0: +0.1875 -0.1875 right
// REPAIRED: column 2147483648: +0.1875 -0.1875 right
// Two threads race for the first column's first element, so only the last column is certain.
// BUGGY: column 2147483648: {{.*}} {{.}}nan wrong

#ifdef REPAIRED
#include "docs/examples/softmax_backward_fixed.cu"
#else
#include "docs/examples/softmax_backward.cu"
#endif

#include <cmath>
#include <vector>

#include "driver/probe/runtime/Regression.cuh"

namespace {

using widthlint::require;

constexpr double kTolerance = 0;  // Every value here is exact in half precision.
constexpr int64_t kInner = (int64_t{1} << 31) + 1;
constexpr int64_t kBlock = 1 << 22;  // In elements.
constexpr size_t kBlockBytes = kBlock * sizeof(__half);
constexpr int64_t kBoundaryBlock = kInner / kBlock;
constexpr int64_t kLastBlock = 2 * kInner / kBlock;
constexpr double kOutput[] = {0.25, 0.75};
constexpr double kIncoming[] = {1, 0};

size_t bytesMapped = 0;

// A [2, kInner] tensor in a few blocks: the first, the one in which the rows meet, and the last. An
// input repeats the first and the last over their rows. An output has one more for all the rest,
// so that no checked element shares memory.
__half* makeTensor(const double (&rows)[2], bool isOutput) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemGenericAllocationHandle blocks[4];
  for (int i = 0; i < 3 + isOutput; ++i) {
    require(cuMemCreate(&blocks[i], kBlockBytes, &properties, 0), "cuMemCreate");
    bytesMapped += kBlockBytes;
  }
  CUdeviceptr start = 0;
  const size_t bytes = (kLastBlock + 1) * kBlockBytes;
  require(cuMemAddressReserve(&start, bytes, 0, 0, 0), "cuMemAddressReserve");
  for (int64_t i = 0; i <= kLastBlock; ++i) {
    const bool isChecked = i == 0 || i == kBoundaryBlock || i == kLastBlock;
    const int which = isOutput && !isChecked ? 3 : (i >= kBoundaryBlock) + (i > kBoundaryBlock);
    require(cuMemMap(start + i * kBlockBytes, kBlockBytes, 0, blocks[which], 0), "cuMemMap");
  }
  const CUmemAccessDesc rights{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  require(cuMemSetAccess(start, bytes, &rights, 1), "cuMemSetAccess");

  __half* const tensor = reinterpret_cast<__half*>(start);
  std::vector<__half> values(kBlock);
  for (const int64_t first : {int64_t{0}, kBoundaryBlock * kBlock, kLastBlock * kBlock}) {
    for (int64_t i = 0; i < kBlock; ++i) values[i] = __double2half(rows[first + i >= kInner]);
    require(cudaMemcpy(tensor + first, values.data(), kBlockBytes, cudaMemcpyDefault), "cudaMemcpy");
  }
  return tensor;
}

bool isRight(const __half* result, int64_t column) {
  const double dot = kIncoming[0] * kOutput[0] + kIncoming[1] * kOutput[1];
  bool right = true;
  std::printf("column %ld:", column);
  for (const int row : {0, 1}) {
    const double found = __half2float(widthlint::copyToHost(result + row * kInner + column));
    std::printf(" %+.4f", found);
    right &= std::abs(found - kOutput[row] * (kIncoming[row] - dot)) <= kTolerance;
  }
  std::puts(right ? " right" : " wrong");
  return right;
}

}  // namespace

int main() {
  widthlint::requireGpu();
  __half* const result = makeTensor({NAN, NAN}, true);
  launch_softmax_backward(result, makeTensor(kOutput, false), makeTensor(kIncoming, false), 1, 2,
                          kInner, nullptr);
  require(cudaDeviceSynchronize(), "the kernel");
  const bool first = isRight(result, 0);
  const bool last = isRight(result, kInner - 1);
  std::printf("in %zu MiB\n", bytesMapped >> 20);
  return widthlint::conclude(first && last);
}
