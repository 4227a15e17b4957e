// RUN: expect-findings %s
// The library is only declared, so all that is known of it comes from its data file.
#include <climits>
#include <cstdint>

namespace gsl {
template <class To, class From> To narrow(From);
template <class To, class From> To narrow_cast(From);
}  // namespace gsl
namespace onnxruntime {
struct TensorShape {
  int64_t Size() const;
  int64_t operator[](size_t) const;
};
struct Tensor {
  const TensorShape& Shape() const;
};
struct fast_divmod {
  int div(int) const;
  int d_;
};
}  // namespace onnxruntime
void ORT_ENFORCE(bool, ...), ORT_RETURN_IF(bool, ...);
using onnxruntime::Tensor;

// Cuts that meet in one parameter are one finding, so each case that has one gets its own kernel.
#define CLEAR(name)                                                 \
  __global__ void name(float* x, int n) {                           \
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0; \
  }
CLEAR(clear)

CLEAR(count_is_cut_kernel)
void count_is_cut(float* x, const Tensor* t) {
  count_is_cut_kernel<<<1, 256>>>(x, t->Shape().Size());  // finds: truncated-size high
}

void narrow_checks(float* x, const Tensor* t) { clear<<<1, 256>>>(x, gsl::narrow<int>(t->Shape().Size())); }

CLEAR(narrow_cast_does_not_kernel)
void narrow_cast_does_not(float* x, const Tensor* t) {
  narrow_cast_does_not_kernel<<<1, 256>>>(x, gsl::narrow_cast<int>(t->Shape().Size()));  // finds: truncated-size high
}

void enforced(float* x, const Tensor* t) {
  ORT_ENFORCE(t->Shape().Size() <= INT_MAX, "too large");
  clear<<<1, 256>>>(x, t->Shape()[0] * t->Shape()[1]);
}

void returns_a_status(float* x, const Tensor* t) {
  ORT_RETURN_IF(t->Shape().Size() > INT_MAX, "too large");
  clear<<<1, 256>>>(x, t->Shape().Size());
}

__global__ void row_start(float* x, onnxruntime::fast_divmod cols) {
  x[cols.div(blockIdx.x) * cols.d_] = 0;
}
