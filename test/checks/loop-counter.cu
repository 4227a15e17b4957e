// RUN: expect-findings %s
#include <cstddef>
#include <cstdint>

void cannot_reach(float* x, int64_t n) {
  for (int i = 0; i < n; ++i) x[i] = 0;  // finds: loop-counter high "cannot reach"
}

void same_type(float* x, int n) {
  for (int i = 0; i < n; ++i) x[i] = 0;
}

void inclusive_bound(float* x, int n) {
  for (int i = 0; i <= n; ++i) x[i] = 0;  // finds: loop-counter low
}

void sixteen_bits(float* x, int n) {
  for (uint16_t i = 0; i < n; ++i) x[i] = 0;  // finds: loop-counter medium
}

void while_loop(float* x, size_t n) {
  unsigned i = 0;
  while (i < n) {
    x[i] = 0;
    i += 4;  // finds: loop-counter high
  }
}

void running_offset(float* x, int rows, int cols) {
  int at = 0;  // finds: loop-counter high
  for (int row = 0; row < rows; ++row) {
    x[at] = 0;
    at += cols;
  }
}

void running_pointer(float* x, int rows, int cols) {
  for (int row = 0; row < rows; ++row, x += cols) *x = 0;
}

void counts_down(float* x, int n) {
  for (int i = n - 1; i >= 0; --i) x[i] = 0;
}

__global__ void grid_stride(float* x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)  // finds: loop-counter high
    x[i] = 0;
}
void grid_as_large_as_the_work(float* x, int n) {
  if (n > 0) grid_stride<<<(n - 1) / 256 + 1, 256>>>(x, n);
}

__global__ void wide_grid_stride(float* x, int64_t n) {
  const int64_t step = int64_t(blockDim.x) * gridDim.x;
  for (int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += step) x[i] = 0;
}
