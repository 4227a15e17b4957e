// RUN: expect-findings %s
#include <cstdint>

__global__ void product(float* x, int rows, int cols) {
  const int row = blockIdx.x, col = threadIdx.x;
  if (row < rows && col < cols) x[row * cols + col] = 0;  // finds: narrow-offset medium "no launch"
}

__global__ void widened(float* x, int rows, int cols) {
  const int64_t row = blockIdx.x, col = threadIdx.x;
  if (row < rows && col < cols) x[row * cols + col] = 0;
}

__global__ void unsigned_lands_inside(float* x, unsigned cols) {
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium "silent corruption"
}

__global__ void pointer_bump(float* x, int pitch) {
  x += int(blockIdx.x) * pitch;  // finds: narrow-offset medium "outside the buffer"
  x[threadIdx.x] = 0;
}

__global__ void one_cause_three_accesses(const float* a, const float* b, float* sum, int cols) {
  const int base = blockIdx.x * cols;  // finds: narrow-offset medium
  sum[base] = a[base] + b[base + 1];
}

__global__ void shifted(float* x) {
  x[blockIdx.x << 12] = 0;  // finds: narrow-offset medium
}

__global__ void reassigned(float* x, int cols, bool transposed) {
  int at = threadIdx.x;
  if (transposed) at = blockIdx.x * cols;  // finds: narrow-offset medium
  x[at] = 0;
}

#define AT(row, cols) ((row) * (cols))
__global__ void in_a_macro(float* x, int cols) {
  x[AT(blockIdx.x, cols)] = 0;  // finds: narrow-offset medium
}

__device__ int flatten(int row, int cols) {
  return row * cols;  // finds: narrow-offset medium
}
__global__ void through_a_helper(float* x, int cols) { x[flatten(blockIdx.x, cols)] = 0; }

__global__ void from_a_table(float* x, const int* row_of, int cols) {
  x[row_of[blockIdx.x] * cols] = 0;  // finds: narrow-offset medium
}

__global__ void wraps_then_divides(float* x, int cols) {
  x[blockIdx.x * cols / 8] = 0;  // finds: narrow-offset medium
}

__global__ void byte_offset(char* x, int cols) {
  *reinterpret_cast<float*>(x + blockIdx.x * cols * 4) = 0;  // finds: narrow-offset medium
}

struct Matrix {
  float* data;
  int pitch;
  __device__ float& operator()(int row, int col) const {
    return data[row * pitch + col];  // finds: narrow-offset medium
  }
};
__global__ void through_an_accessor(Matrix m) { m(blockIdx.x, threadIdx.x) = 0; }

// RUN: exits 1 widthlint check --format json %s > %t.json && not grep 'fails at [0-9]* elements' %t.json
__global__ void divided_afterwards(float* x, int cols, int parts) {
  if (parts > 1 << 20) x[blockIdx.x * cols / parts] = 0;  // finds: narrow-offset medium
}
