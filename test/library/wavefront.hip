// A wavefront has 32 or 64 lanes.
// RUN: expect-findings %s
#include <hip/hip_runtime.h>

constexpr int kLanes = warpSize;

__global__ void narrow(float* x, int cols) {
  if constexpr (kLanes == 32) x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}
__global__ void wide(float* x, int cols) {
  if (warpSize == 64) x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}
__global__ void neither(float* x, int cols) {
  __shared__ float partial[warpSize];
  if (warpSize != 32 && warpSize != 64) x[blockIdx.x * cols] = partial[0];
}
