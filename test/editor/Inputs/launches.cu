#include <cuda_runtime.h>
#include <stdint.h>

template <typename Index>
__global__ void scale(float* x, Index rows, Index cols) {
  for (Index row = blockIdx.x; row < rows; row += gridDim.x)
    for (Index col = threadIdx.x; col < cols; col += blockDim.x) x[row * cols + col] *= 2;
}

void launch(float* x, int rows, int cols) { scale<int><<<1024, 256>>>(x, rows, cols); }

void launch_packed(float* x, int rows, int64_t cols) {
  void* args[] = {&x, &rows, &cols};
  cudaLaunchKernel((const void*)scale<int64_t>, dim3(1024), dim3(256), args, 0, 0);
}
