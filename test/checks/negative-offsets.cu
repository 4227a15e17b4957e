// RUN: expect-findings %s
// An unsigned offset below zero is wrong at every size.
#include <cstdint>

__global__ void left_of_middle(float* x) {
  const int64_t distance = threadIdx.x - 16;  // finds: late-widening medium
  (x + 1024)[distance] = 0;
}

__global__ void guarded(float* x) {
  if (threadIdx.x >= 16) (x + 1024)[threadIdx.x - 16] = 0;
}

__global__ void stencil(const float* x, float* y) {
  unsigned halo = 2;
  const float* centre = x + threadIdx.x + 2;
  y[threadIdx.x] = centre[-halo];  // finds: narrow-offset medium
}

__global__ void aligned(float* x, unsigned i) {
  unsigned alignment = 16;
  x[i & -alignment] = 0;
}

__global__ void tests_the_sign(float* x, unsigned pad) {
  const int64_t source = blockIdx.x - pad;  // finds: late-widening medium
  if (source >= 0) x[source] = 0;
}

__global__ void moved_ahead(float* x, unsigned pad) {
  (x + pad)[blockIdx.x - pad] = 0;  // finds: narrow-offset medium
}
