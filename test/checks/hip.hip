// RUN: expect-findings %s
#include <hip/hip_runtime.h>

__global__ void rows(float* x, int cols) {
  x[hipBlockIdx_x * cols] = 0;  // finds: narrow-offset high "hipLaunchKernelGGL"
}
void any_size(float* x, int count, int cols) { hipLaunchKernelGGL(rows, dim3(count), dim3(64), 0, 0, x, cols); }  // finds: launch-size high

__global__ void few_rows(float* x, int cols) { x[hipBlockIdx_x * cols] = 0; }
void bounded(float* x, int cols) {
  if (cols <= 4096) hipLaunchKernelGGL(few_rows, dim3(64), dim3(64), 0, 0, x, cols);
}

void allocate(void** x, int count, int cols) {
  hipMalloc(x, count * cols * sizeof(float));  // finds: alloc-size high
}
