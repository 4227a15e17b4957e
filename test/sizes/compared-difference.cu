// Each function works with more rows than columns, although `cols - rows` is then negative. To assume
// that it is not would prove every access safe. A kernel that they shared would get one finding.
// RUN: expect-findings %s --level=medium
#include <cstddef>
#include <cstdint>

__global__ void compared(float* x, int cols) {
  const int row = blockIdx.x;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) x[row * cols + c] = 0;  // finds: narrow-offset high
}

void run_compared(float* x, unsigned rows, unsigned cols) {
  if (cols > 4096) return;
  if (cols - rows < 16u) return;
  compared<<<rows, 256>>>(x, cols);
}

__global__ void compared_wide(float* x, int cols) {
  const int row = blockIdx.x;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) x[row * cols + c] = 0;  // finds: narrow-offset high
}

void run_compared_wide(float* x, size_t rows, size_t cols) {
  if (cols > 4096) return;
  if (cols - rows < 16) return;
  compared_wide<<<rows, 256>>>(x, cols);
}

__global__ void picks_block(float* x, int cols) {
  const int row = blockIdx.x;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) x[row * cols + c] = 0;  // finds: narrow-offset high
}

void run_picks_block(float* x, unsigned rows, unsigned cols) {
  if (cols > 4096) return;
  const unsigned threads = cols - rows > 32u ? 256 : 128;
  picks_block<<<rows, threads>>>(x, cols);
}

__global__ void tests_sign(float* x, int cols) {
  const int row = blockIdx.x;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) x[row * cols + c] = 0;  // finds: narrow-offset high
}

void run_tests_sign(float* x, size_t rows, size_t cols) {
  if (cols > 4096) return;
  if (static_cast<int64_t>(cols - rows) >= 0) return;
  tests_sign<<<rows, 256>>>(x, cols);
}

__global__ void stored_as_int(float* x, int cols) {
  const int row = blockIdx.x;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) x[row * cols + c] = 0;  // finds: narrow-offset high
}

void run_stored_as_int(float* x, size_t rows, size_t cols) {
  if (cols > 4096) return;
  const int spare = cols - rows;
  if (spare >= 0) return;
  stored_as_int<<<rows, 256>>>(x, cols);
}

__global__ void tests_parity(float* x, int cols) {
  const int row = blockIdx.x;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) x[row * cols + c] = 0;  // finds: narrow-offset high
}

void run_tests_parity(float* x, size_t rows, size_t cols) {
  if (cols > 4096) return;
  if ((cols - rows) % 2 != 0) return;
  tests_parity<<<rows, 256>>>(x, cols);
}

__global__ void in_a_sum(float* x, int cols) {
  const int row = blockIdx.x;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) x[row * cols + c] = 0;  // finds: narrow-offset high
}

void run_in_a_sum(float* x, size_t rows, size_t cols) {
  if (cols > 4096) return;
  if (cols - rows + (size_t{1} << 30) < cols) return;
  in_a_sum<<<rows, 256>>>(x, cols);
}

__global__ void skips_a_band(float* x, unsigned cols, unsigned last) {
  if (last - blockIdx.x < 4u) return;
  x[blockIdx.x * cols + threadIdx.x] = 0;  // finds: narrow-offset high
}

__global__ void shifted(float* x, unsigned cols, unsigned last) {
  x[blockIdx.x * cols + min(last - blockIdx.x, 4u)] = 0;  // finds: narrow-offset high
}

__global__ void outside_a_range(float* x, int cols, int last) {
  const int row = blockIdx.x;
  if (static_cast<unsigned>(last - row) >= 64) x[row * cols] = 0;  // finds: narrow-offset high
}

void run_in_kernels(float* x, unsigned rows, unsigned cols) {
  if (cols > 4096) return;
  skips_a_band<<<rows, 256>>>(x, cols, 100);
  shifted<<<rows, 256>>>(x, cols, 100);
  outside_a_range<<<rows, 1>>>(x, cols, 100);
}

// These loops end before their differences turn negative.
void in_fours(float* x, unsigned n) {
  if (n > 65536) return;
  for (unsigned i = 0; n - i >= 4; i += 4) x[i * 1024] = 0;
  for (unsigned i = 0;; i += 4) {
    if (n - i < 4) break;
    x[i * 1024] = 0;
  }
}

// A difference that bounds a variable is a size.
void append(float* x, size_t used, size_t more) {
  if (more > 4096 - used) return;
  for (unsigned i = 0; i < more; ++i) x[i * 65536] = 0;
}
