// RUN: expect-findings %s
#include <cstdint>

__global__ void pool_forward(float* x, int rows, int cols) { x[int64_t(blockIdx.x) * cols] = 0; }

// The sibling explains a finding, and is not a second one.
__global__ void pool_backward(float* x, int rows, int cols) {
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium "pool_forward" "pool_backward"
}

__global__ void rope_fwd(float* x, int num_heads, int head_dim) {
  x[int64_t(num_heads) * head_dim + threadIdx.x] = 0;
}

// Typical sizes do not break this one, but its sibling's author expected more.
__global__ void rope_bwd(float* x, int num_heads, int head_dim) {
  x[num_heads * head_dim + threadIdx.x] = 0;  // finds: asymmetric-paths low "rope_fwd" "rope_bwd"
}

__global__ void unrelated(float* x, int rows, int cols) {
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}
