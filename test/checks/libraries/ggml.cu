// RUN: expect-findings %s
// The library is only declared, so all that is known of it comes from its data file.
#include <climits>
#include <cstddef>
#include <cstdint>

struct ggml_tensor {
  int64_t ne[4];
  size_t nb[4];
  float* data;
};
int64_t ggml_nelements(const ggml_tensor*), ggml_nrows(const ggml_tensor*);
bool ggml_are_same_shape(const ggml_tensor*, const ggml_tensor*), ggml_is_vector(const ggml_tensor*);
void GGML_ASSERT(bool);

// Cuts that meet in one parameter are one finding, so each case that has one gets its own kernel.
#define CLEAR(name)                                                 \
  __global__ void name(float* x, int n) {                           \
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0; \
  }
CLEAR(clear)

CLEAR(count_is_cut_kernel)
void count_is_cut(const ggml_tensor* t) {
  count_is_cut_kernel<<<1, 256>>>(t->data, ggml_nelements(t));  // finds: truncated-size medium
}

CLEAR(byte_stride_is_cut_kernel)
void byte_stride_is_cut(const ggml_tensor* t) {
  byte_stride_is_cut_kernel<<<1, 256>>>(t->data, t->nb[2]);  // finds: truncated-size medium
}

void the_count_bounds_the_rows(const ggml_tensor* t) {
  GGML_ASSERT(t->ne[0] > 0 && ggml_nelements(t) <= INT_MAX);
  clear<<<1, 256>>>(t->data, ggml_nrows(t));
}

void same_shape(const ggml_tensor* a, const ggml_tensor* b) {
  GGML_ASSERT(ggml_are_same_shape(a, b));
  GGML_ASSERT(ggml_nelements(a) <= INT_MAX);
  clear<<<1, 256>>>(b->data, ggml_nelements(b));
}

void vector(const ggml_tensor* t) {
  GGML_ASSERT(ggml_is_vector(t));
  clear<<<1, 256>>>(t->data, ggml_nrows(t));
}
