// RUN: expect-findings %s
// A descriptor's stride is negative for a reversed view, and an unsigned product then wraps.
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
