// The block's shape follows from the ratio of the sizes, by an unsigned difference that is negative
// for a tall tensor. A squarer one shows the overflow. Modelled on PyTorch's ScanUtils.cuh.
// RUN: expect-findings %s --level=medium
#include <ATen/ATen.h>

#include <algorithm>

__global__ void scan(float* x, int num_rows, int row_size) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= num_rows) return;
  float* first = x + row * row_size;  // finds: narrow-offset medium
  for (int col = threadIdx.x; col < row_size; col += blockDim.x) first[col] = 0;
}

static uint32_t log2_ceil(uint32_t n) {
  uint32_t log = 0;
  while ((1u << log) < n) ++log;
  return log;
}

void run(at::Tensor x) {
  const int row_size = x.size(x.dim() - 1);
  const int num_rows = x.numel() / row_size;
  const uint32_t log = std::clamp((9u + log2_ceil(row_size) - log2_ceil(num_rows)) / 2u, 4u, 9u);
  const dim3 threads(1u << log, 512 / (1u << log));
  scan<<<(num_rows + threads.y - 1) / threads.y, threads>>>(x.data_ptr<float>(), num_rows, row_size);
}
