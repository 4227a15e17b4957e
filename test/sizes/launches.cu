// A valid call also keeps the limits of its launch, and its grid covers no more than the data.
// RUN: expect-findings --level=medium %s
#include <torch/extension.h>

// The launch is rejected long before a tile of rows has 2^31 elements.
static __global__ void staged(const float* x, int n) {
  extern __shared__ float tile[];
  for (int i = threadIdx.x; i < 64 * n; i += 256) tile[threadIdx.x] += x[i];
}
void stage(torch::Tensor x) {
  if (x.size(0) > (1 << 30)) return;
  staged<<<1, 256, 64 * x.size(0) * sizeof(float)>>>(x.data_ptr<float>(), x.size(0));
}

// A table has one entry for each tile of 16 by 16 pixels, so the pixels fill the memory first.
static __global__ void per_tile(const int* table, float* image, int width, int height) {
  const int first = table[blockIdx.x * gridDim.y * gridDim.z];
  const int y = blockIdx.y * 16 + threadIdx.y;
  const int x = blockIdx.z * 16 + threadIdx.x;
  if (y < height && x < width) image[(int64_t(blockIdx.x) * height + y) * width + x] = first;
}
void paint(torch::Tensor table, float* image, int images, int width, int height) {
  per_tile<<<dim3(images, table.size(1), table.size(2)), dim3(16, 16)>>>(table.data_ptr<int>(),
                                                                         image, width, height);
}
