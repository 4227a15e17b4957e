// Runs every thread of a generated launch on the CPU, and hashes the offsets that it touches.
#include <climits>
#include <cstdint>
#include <cstdio>

#define __global__

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
static dim3 gridDim, blockDim, blockIdx, threadIdx;

struct Stop {};
static uint64_t digest, accesses, mostAccesses;

struct Buffer {
  float& operator[](int64_t offset) const {
    static float element;
    if (++accesses > mostAccesses) throw Stop();
    digest = (digest ^ offset) * 0x9E3779B97F4A7C15u + (digest >> 29);
    return element;
  }
};

template <typename Kernel, typename... Arguments>
void launch(Kernel kernel, dim3 grid, dim3 block, bool isIdeal, Arguments... arguments) {
  if (!isIdeal && (grid.x > INT_MAX || grid.y > 65535 || grid.z > 65535)) throw Stop();
  gridDim = grid;
  blockDim = block;
  for (blockIdx.z = 0; blockIdx.z < grid.z; ++blockIdx.z)
    for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y)
      for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x)
        for (threadIdx.x = 0; threadIdx.x < block.x; ++threadIdx.x) kernel(arguments...);
}

/// Prints 1 if the program touches other elements than its 64-bit twin, or its launch is rejected.
template <typename Program, typename Twin>
void compare(Program program, Twin twin, int64_t n, int64_t h, int64_t d) {
  digest = accesses = 0;
  mostAccesses = UINT64_MAX;
  twin(Buffer(), n, h, d);
  const uint64_t expected = digest;
  mostAccesses = accesses;
  digest = accesses = 0;
  bool fails = true;
  try {
    program(Buffer(), n, h, d);
    fails = digest != expected || accesses != mostAccesses;
  } catch (Stop) {
  }
  std::printf("%d\n", fails);
}
