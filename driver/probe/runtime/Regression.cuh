// Host support for a regression test: buffers that span gigabytes and take megabytes.
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

namespace widthlint {

constexpr int kPassed = 0;
constexpr int kFailed = 1;
constexpr int kBroken = 2;
constexpr int kSkipped = 77;

inline void require(int status, const char* what) {
  if (status == 0) return;
  std::printf("ERROR: %s failed with code %d\n", what, status);
  std::exit(kBroken);
}

inline void requireGpu() {
  if (cudaFree(nullptr) == cudaSuccess) return;
  std::printf("SKIPPED: there is no GPU\n");
  std::exit(kSkipped);
}

inline int conclude(bool passed) {
  std::puts(passed ? "PASSED" : "FAILED");
  return passed ? kPassed : kFailed;
}

// The driver is loaded at run time, so that the test needs no linker flag.
#define WIDTHLINT_DRIVER(function, ...)                                         \
  require(reinterpret_cast<decltype(&function)>(                                \
              dlsym(dlopen("libcuda.so.1", RTLD_NOW), #function))(__VA_ARGS__), \
          #function)

// One new block of memory, repeated over `before` bytes below the returned address and `after`
// bytes from it on. Both are multiples of the block's size.
inline unsigned long long repeatBlock(size_t blockBytes, size_t before, size_t after) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc rights{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUdeviceptr start = 0;
  CUmemGenericAllocationHandle block = 0;
  WIDTHLINT_DRIVER(cuMemAddressReserve, &start, before + after, 0, 0, 0);
  WIDTHLINT_DRIVER(cuMemCreate, &block, blockBytes, &properties, 0);
  for (size_t offset = 0; offset < before + after; offset += blockBytes)
    WIDTHLINT_DRIVER(cuMemMap, start + offset, blockBytes, 0, block, 0);
  WIDTHLINT_DRIVER(cuMemSetAccess, start, before + after, &rights, 1);
  require(cudaMemset(reinterpret_cast<void*>(start), 0, blockBytes), "cudaMemset");
  return start + before;
}

template <typename T>
T* copyToDevice(const T& value) {
  T* copy = nullptr;
  require(cudaMalloc(&copy, sizeof(T)), "cudaMalloc");
  require(cudaMemcpy(copy, &value, sizeof(T), cudaMemcpyHostToDevice), "cudaMemcpy");
  return copy;
}

template <typename T>
T copyToHost(const T* copy) {
  T value;
  require(cudaMemcpy(&value, copy, sizeof(T), cudaMemcpyDeviceToHost), "cudaMemcpy");
  return value;
}

}  // namespace widthlint
