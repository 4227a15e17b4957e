// RUN: expect-findings %s
#include <cstdint>

// The common kernel is low, until its launcher cuts a count.
__global__ void scale(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}
void common(float* x, int n) {
  scale<<<(n + 255) / 256, 256>>>(x, n);  // finds: launch-size low "within 1%"
}
void cuts_the_count(float* x, int64_t count) {
  int n = count;  // finds: truncated-size high
  if (n > 0) scale<<<(n - 1) / 256 + 1, 256>>>(x, n);
}

__global__ void common_alone(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;  // finds: narrow-offset low
  if (i < n) x[i] *= 2;
}

__global__ void typical_sizes(float* x, int num_heads, int head_dim) {
  x[num_heads * head_dim] = 0;  // finds: narrow-offset low "typical bound"
}

struct Page {
  char bytes[4096];
};
__global__ void needs_terabytes(Page* x, int cols) {
  x[blockIdx.x * cols].bytes[0] = 0;  // finds: narrow-offset low "buffers would take"
}

__global__ void inside_a_wide_row(float* x, int64_t pitch, int groups, int width) {
  float* row = x + blockIdx.x * pitch;
  for (int group = 0; group < groups; ++group) row[group * width] = 0;  // finds: narrow-offset low
}

// Silent.
__global__ void thread_terms(float* x) { x[threadIdx.y * blockDim.x + threadIdx.x] = 0; }

__global__ void shared_and_local(int a, int b) {
  __shared__ float tile[1024];
  float registers[8];
  tile[a * b] = registers[a * b];
}

__global__ void masked(float* ring, unsigned head) { ring[(head + blockIdx.x * 977u) & 4095u] = 0; }

__global__ void hashed(float* table, unsigned key, unsigned buckets) {
  table[key * 2654435761u % buckets] = 0;
}

__global__ void only_data(int* out, int a, int b) { out[threadIdx.x] = a * b; }
