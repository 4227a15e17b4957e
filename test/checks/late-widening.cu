// RUN: expect-findings %s
#include <cstddef>
#include <cstdint>

__global__ void wide_destination(float* x, int cols) {
  const int64_t base = blockIdx.x * cols;  // finds: late-widening medium
  x[base] = 0;
}

__global__ void cast_around(float* x, int cols) {
  x[static_cast<size_t>(blockIdx.x * cols)] = 0;  // finds: late-widening medium
}

__global__ void cast_first(float* x, int cols) { x[static_cast<size_t>(blockIdx.x) * cols] = 0; }

__global__ void wide_factor_last(float* x, int rows, int64_t cols) {
  x[blockIdx.x * rows * cols] = 0;  // finds: late-widening low "buffers would take"
}

__global__ void second_term(float* x, int64_t plane, int cols) {
  x[blockIdx.y * plane + blockIdx.x * cols] = 0;  // finds: late-widening medium
}

__global__ void global_id(float* x, size_t n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;  // finds: late-widening medium
  if (i < n) x[i] = 0;
}

__global__ void deduced(float* x, int cols) {
  const auto base = blockIdx.x * cols;  // finds: late-widening medium
  const int64_t at = base;
  x[at] = 0;
}

__global__ void wraps_then_compares(float* x, int64_t n, int rows, int cols) {
  const int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < rows * cols) x[i] = 0;  // finds: late-widening medium
}
