// RUN: expect-findings %s
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

// Cuts that meet in one parameter are one finding, so each case that has one gets its own kernel.
#define CLEAR(name)                                                 \
  __global__ void name(float* x, int n) {                           \
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0; \
  }
CLEAR(clear)

CLEAR(into_a_variable_kernel)
void into_a_variable(float* x, int64_t count) {
  const int n = count;  // finds: truncated-size high
  into_a_variable_kernel<<<1, 256>>>(x, n);
}

CLEAR(into_a_parameter_kernel)
void into_a_parameter(float* x, int64_t count) {
  into_a_parameter_kernel<<<1, 256>>>(x, count);  // finds: truncated-size high
}

void after_a_test(float* x, int64_t count) {
  if (count < 0 || count > INT32_MAX) return;
  clear<<<1, 256>>>(x, count);
}

void remainder_fits(float* x, int64_t count) { clear<<<1, 256>>>(x, count % 4096); }

struct Params {
  using index_t = uint32_t;
  float* x;
  index_t batch_stride;
};
__global__ void rows(Params p) { p.x[int64_t(blockIdx.x) * p.batch_stride] = 0; }

void into_a_field(float* x, int64_t stride) {
  Params p;
  p.x = x;
  p.batch_stride = stride;  // finds: truncated-size medium "index_t"
  rows<<<2, 1>>>(p);
}

__global__ void from_a_wide_table(float* x, const int64_t* offsets) {
  const int begin = offsets[blockIdx.x];  // finds: truncated-size medium
  x[begin] = 0;
}

__global__ void sixteen_bits(float* x, int n) {
  const uint16_t i = blockIdx.x;  // finds: truncated-size medium
  if (i < n) x[i] = 0;
}

void accumulated_from_an_int(float* x, const std::vector<int64_t>& shape) {
  const int64_t n = std::accumulate(shape.begin(), shape.end(), 1,  // finds: truncated-size high "the total that starts at"
                                    std::multiplies<int64_t>());
  x[n] = 0;
}

void accumulated_in_64_bits(float* x, const std::vector<int64_t>& shape) {
  x[std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<int64_t>())] = 0;
}

CLEAR(pointer_distance_kernel)
void pointer_distance(float* x, const float* begin, const float* end) {
  const int n = end - begin;  // finds: truncated-size high
  pointer_distance_kernel<<<1, 256>>>(x, n);
}

void known_size_in_sixteen_bits(float* x) {
  const int rows = 300;
  const uint16_t last = rows * 256;  // finds: truncated-size high
  x[last] = 0;
}

void rounded_down(char* x, unsigned row, unsigned cols) {
  x[(row * cols) & ~15u] = 0;  // finds: narrow-offset medium
}
