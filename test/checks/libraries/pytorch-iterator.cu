// RUN: expect-findings %s
// The library is only declared, so all that is known of it comes from its data file.
#include <cstdint>

namespace at {
struct TensorIteratorBase {
  int64_t numel() const;
  bool can_use_32bit_indexing() const;
};
}  // namespace at
namespace c10 {
template <class To, class From> To checked_convert(From, const char*);
}

// Cuts that meet in one parameter are one finding, so each case that has one gets its own kernel.
#define CLEAR(name)                                                 \
  __global__ void name(float* x, int n) {                           \
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0; \
  }
CLEAR(clear)

void split(float* x, const at::TensorIteratorBase& iter) {
  if (iter.can_use_32bit_indexing()) clear<<<1, 256>>>(x, iter.numel());
}

CLEAR(not_split_kernel)
void not_split(float* x, const at::TensorIteratorBase& iter) {
  not_split_kernel<<<1, 256>>>(x, iter.numel());  // finds: truncated-size high
}

void converted(float* x, const at::TensorIteratorBase& iter) {
  clear<<<1, 256>>>(x, c10::checked_convert<int>(iter.numel(), "int"));
}
