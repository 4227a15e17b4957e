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

__global__ void clear(float* x, int n) {
  for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0;
}

void count_is_cut(float* x, const phi::DenseTensor& t) {
  clear<<<1, 256>>>(x, common::product(t.dims()));  // finds: truncated-size high
}

void enforced(float* x, const phi::DenseTensor& t) {
  PADDLE_ENFORCE_LE(t.numel(), INT_MAX, "too large");
  clear<<<1, 256>>>(x, t.dims()[0] * t.dims()[1]);
}

void each_factor(float* x, const phi::DenseTensor& t) {
  PADDLE_ENFORCE_LE_INT_MAX(t.dims()[0], "rows");
  PADDLE_ENFORCE_LE_INT_MAX(t.dims()[1], "cols");
  clear<<<1, 256>>>(x, t.dims()[0]);
  clear<<<1, 256>>>(x, t.numel());  // finds: weak-guard high
}
