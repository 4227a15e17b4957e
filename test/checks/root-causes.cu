// RUN: expect-findings %s
#include <cstdint>

// The smaller offset needs an extraordinary size, so it is low.
__global__ void one_block_index(float* scale, float* x, int rows, int cols) {
  const int plane = blockIdx.x;
  scale[(plane + 1) * rows] = 0;  // finds: narrow-offset low
  x[(plane + 1) * rows * cols] = 0;  // finds: narrow-offset medium "(plane + 1) * rows"
}

__global__ void two_block_indices(float* x, float* y, int x_stride, int y_stride) {
  x[blockIdx.x * x_stride] = 0;  // finds: narrow-offset medium
  y[blockIdx.y * y_stride] = 0;  // finds: narrow-offset medium
}

template <int>
__global__ void variant(float*) {}
void one_grid(float* x, int batch, bool wide) {
  const dim3 grid(1, batch);
  if (wide)
    variant<64><<<grid, 64>>>(x);  // finds: launch-size high "grid.y"
  else
    variant<32><<<grid, 32>>>(x);
}

struct Params {
  int q_stride, k_stride;
};
void fill(Params& params, int64_t q_stride, int64_t k_stride) {
  params.q_stride = q_stride;  // finds: truncated-size medium "k_stride"
  params.k_stride = k_stride;
}

__global__ void unguarded(float* x) {
  const int position = blockIdx.x * blockDim.x + threadIdx.x;
  x[position] = 0;
}
void grid_from_a_product(float* x, int rows, int cols) {
  unguarded<<<rows * cols / 256, 256>>>(x);  // finds: launch-size high "int position"
}

__global__ void bound_from_a_product(float* x, int rows, int cols) {
  const int position = blockIdx.x;
  if (position < rows * cols) x[position] = 0;  // finds: narrow-offset medium "int position"
}

// A low fault in the same buffer is still listed: the repair of the other one leaves it.
__global__ void two_levels(float* x, int cols, int near, int far) {
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
  x[near + far] = 0;  // finds: narrow-offset low
}
