// RUN: expect-findings %s
// The library is only declared, so all that is known of it comes from its data file.
#include <climits>
#include <cstdint>

namespace common {
struct DDim {
  int64_t operator[](int) const;
};
int64_t product(const DDim&);
}  // namespace common
namespace phi {
struct DenseTensor {
  int64_t numel() const;
  const common::DDim& dims() const;
};
}  // namespace phi
void PADDLE_ENFORCE_LE(int64_t, int64_t, ...), PADDLE_ENFORCE_LE_INT_MAX(int64_t, const char*);

// Cuts that meet in one parameter are one finding, so each case that has one gets its own kernel.
#define CLEAR(name)                                                 \
  __global__ void name(float* x, int n) {                           \
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0; \
  }
CLEAR(clear)

CLEAR(count_is_cut_kernel)
void count_is_cut(float* x, const phi::DenseTensor& t) {
  count_is_cut_kernel<<<1, 256>>>(x, common::product(t.dims()));  // finds: truncated-size high
}

void enforced(float* x, const phi::DenseTensor& t) {
  PADDLE_ENFORCE_LE(t.numel(), INT_MAX, "too large");
  clear<<<1, 256>>>(x, t.dims()[0] * t.dims()[1]);
}

CLEAR(each_factor_kernel)
void each_factor(float* x, const phi::DenseTensor& t) {
  PADDLE_ENFORCE_LE_INT_MAX(t.dims()[0], "rows");
  PADDLE_ENFORCE_LE_INT_MAX(t.dims()[1], "cols");
  each_factor_kernel<<<1, 256>>>(x, t.dims()[0]);
  each_factor_kernel<<<1, 256>>>(x, t.numel());  // finds: weak-guard medium
}
