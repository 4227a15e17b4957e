// A product of sizes that addresses nothing still does harm when it wraps.
// RUN: expect-findings %s
#include <stdexcept>

__global__ void scale(float* x, float factor) { x[threadIdx.x] *= factor; }

void compared(float* x, int rows, int cols, int count) {
  if (rows * cols != count) throw std::invalid_argument("shape");  // finds: narrow-offset medium "before a comparison"
  scale<<<1, 32>>>(x, 2);
}
void compared_in_64_bits(float* x, int rows, int cols, size_t count) {
  if (size_t(rows) * cols != count) throw std::invalid_argument("shape");
  scale<<<1, 32>>>(x, 2);
}
void mean(float* x, int rows, int cols) {
  scale<<<1, 32>>>(x, 1.f / (rows * cols));  // finds: narrow-offset medium "conversion to floating point"
}
void mean_in_floats(float* x, int rows, int cols) { scale<<<1, 32>>>(x, 1.f / rows / cols); }

// The access says more about the same product, so there is one finding.
__global__ void also_an_offset(float* x, int rows, int cols) {
  const int plane = rows * cols;  // finds: late-widening low
  if (plane > 4) x[size_t(blockIdx.x) * plane] = 1.f / plane;
}

void compared_difference(float* x, int rows, int cols, long count) {
  const long spare = rows * cols - count;  // finds: late-widening medium
  if (spare > 16) throw std::invalid_argument("shape");
  scale<<<1, 32>>>(x, 2);
}
