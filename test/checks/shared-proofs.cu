// One value serves several sinks. A proof at one of them covers only those that it implies.
// RUN: expect-findings %s
#include <cstdint>

__global__ void guarded_twice(float* x, float* y, float* z, int cols) {
  const int at = blockIdx.x * cols;  // finds: narrow-offset medium
  if (blockIdx.x < 1024 && cols < 1024) x[at] = 0;
  if (blockIdx.x < 512 && cols < 2048) y[at] = 0;
  z[at] = 0;
}

__global__ void guarded_outside(float* x, float* y, float* z, int cols) {
  if (blockIdx.x >= 1024 || cols >= 1024) return;
  const int at = blockIdx.x * cols;
  if (threadIdx.x == 0) x[at] = 0;
  if (threadIdx.x == 1) y[at] = 0;
  z[at] = 0;
}

__global__ void selected(float* x, float* y, int cols, bool wide) {
  const int at = blockIdx.x * cols;  // finds: narrow-offset medium
  x[blockIdx.x < 1024 && cols < 1024 ? at : 0] = 0;
  y[wide ? at : 0] = 0;
}

// The first use only needs `back` not to be too large. The second also needs it not to be negative.
__global__ void too_small(float* x, float* y) {
  const unsigned back = blockIdx.x * blockDim.x - 16;  // finds: late-widening high
  y[back / 4] = 0;
  const int64_t at = back;
  x[at] = 0;
}
void launch_too_small(float* x, float* y) { too_small<<<8, 32>>>(x + 16, y); }
