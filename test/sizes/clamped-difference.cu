// The block's shape follows from the ratio of the sizes, by an unsigned difference that is negative
// for a tall tensor. Modelled on PyTorch's ScanUtils.cuh.
// RUN: expect-findings %s --level=medium
#include <ATen/ATen.h>

#include <algorithm>

__global__ void scan(float* x, int num_rows, int row_size) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= num_rows) return;
  float* first = x + row * row_size;  // finds: narrow-offset high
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

// The sizes at which the difference is not negative are all safe.
__global__ void fill(float* x, int rows, int cols) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row < rows && threadIdx.x < cols) x[row * cols + threadIdx.x] = 0;  // finds: narrow-offset high
}

void run_capped(float* x, int rows, int cols) {
  if (cols > 1024) return;
  const uint32_t height = std::min((4352u - uint32_t(rows)) / 256u, 8u);
  fill<<<(rows + height - 1) / height, dim3(128, height)>>>(x, rows, cols);
}

__global__ void wide(float* x, int rows, int cols) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row < rows && threadIdx.x < cols) x[row * cols + threadIdx.x] = 0;  // finds: narrow-offset high
}

void run_wide(float* x, int rows, int cols) {
  if (cols > 1024) return;
  const uint32_t height = std::min<size_t>((4352 - size_t(rows)) / 256, 8);
  wide<<<(rows + height - 1) / height, dim3(128, height)>>>(x, rows, cols);
}

__global__ void tested(float* x, int rows, int cols) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row < rows && threadIdx.x < cols) x[row * cols + threadIdx.x] = 0;  // finds: narrow-offset high
}

void run_tested(float* x, int rows, int cols) {
  if (cols > 1024) return;
  uint32_t height = (4096u - rows) / 256u;
  if (height < 1) height = 1;
  if (height > 8) height = 8;
  tested<<<(rows + height - 1) / height, dim3(128, height)>>>(x, rows, cols);
}

__global__ void chosen(float* x, int rows, int cols) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row < rows && threadIdx.x < cols) x[row * cols + threadIdx.x] = 0;  // finds: narrow-offset high
}

void run_chosen(float* x, int rows, int cols) {
  if (cols > 1024) return;
  const uint32_t spare = (4352u - rows) / 256u;
  const uint32_t height = spare < 8 ? spare : 8;
  chosen<<<(rows + height - 1) / height, dim3(128, height)>>>(x, rows, cols);
}

// What goes into a clamped difference must still fit.
__global__ void tail(float* x, unsigned rows, unsigned cols, unsigned start) {
  x[min(max(rows * cols - start, 1u), 256u)] = 0;  // finds: narrow-offset medium
}
