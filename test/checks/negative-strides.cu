// RUN: expect-findings %s
// A signed stride is negative for a reversed view, and an unsigned product then wraps.
#include <cstdint>

struct Array {
  float* data;
  int64_t shape[2];
  int64_t strides[2];
};

#define KERNEL(name) static __global__ void name(float* x, int stride)
KERNEL(by_unsigned) { x[blockIdx.x * stride] = 0; }  // finds: narrow-offset low "strides[0]' is negative"
KERNEL(by_signed) { x[int(blockIdx.x) * stride] = 0; }
void any_view(const Array& array) {
  if (array.strides[0] > 4096 || array.strides[0] < -4096) return;
  by_unsigned<<<100, 1>>>(array.data, array.strides[0]);
  by_signed<<<100, 1>>>(array.data, array.strides[0]);
}

KERNEL(checked) { x[blockIdx.x * stride] = 0; }
void forward_view(const Array& array) {
  if (array.strides[0] > 4096 || array.strides[0] < 0) return;
  checked<<<100, 1>>>(array.data, array.strides[0]);
}

KERNEL(plain) { x[blockIdx.x * stride] = 0; }  // finds: narrow-offset low "'stride' is negative"
KERNEL(in_a_sum) { x[int(blockIdx.x) * stride + threadIdx.x] = 0; }  // finds: narrow-offset low "'stride' is negative"
KERNEL(signed_again) { x[int(blockIdx.x * stride)] = 0; }
void by_parameter(float* x, int stride) {
  if (stride > 4096 || stride < -4096) return;
  if (stride > 0) plain<<<100, 1>>>(x, stride);
  plain<<<100, 1>>>(x, stride);
  in_a_sum<<<100, 32>>>(x, stride);
  signed_again<<<100, 1>>>(x, stride);
}

static __global__ void two(float* x, int a, int b) {
  x[blockIdx.x * a + threadIdx.x * b] = 0;  // finds: narrow-offset low "'incx' is negative"
}
void one_is_checked(float* x, int incx, int pitch) {
  if (incx >= -4096 && incx <= 4096 && pitch > 0 && pitch < 9) two<<<100, 32>>>(x, incx, pitch);
}

void a_size_is_never_negative(float* x, int cols) {
  if (cols <= 4096) checked<<<100, 1>>>(x, cols);
}

KERNEL(bounded) { x[blockIdx.x * stride] = 0; }  // finds: narrow-offset low "'delta' is negative"
void by_its_lower_bound(float* x, int delta) {
  if (delta >= -64 && delta <= 64) bounded<<<100, 1>>>(x, delta);
}
