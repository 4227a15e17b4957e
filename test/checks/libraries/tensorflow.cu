// RUN: expect-findings %s
// The library is only declared, so all that is known of it comes from its data file.
#include <climits>
#include <cstdint>

namespace tensorflow {
struct TensorShape {
  int64_t dim_size(int) const, num_elements() const;
};
struct Tensor {
  const TensorShape& shape() const;
  int64_t dim_size(int) const, NumElements() const;
};
struct GpuLaunchConfig {
  int virtual_thread_count, thread_per_block, block_count;
};
GpuLaunchConfig GetGpuLaunchConfig(int work_element_count, int device);
template <class... Ts, class... Args>
int GpuLaunchKernel(void (*)(Ts...), dim3, dim3, size_t, cudaStream_t, Args...);
template <class A, class B> bool FastBoundsCheck(A, B);
}  // namespace tensorflow
void OP_REQUIRES(void*, bool, int), CHECK_LE(int64_t, int64_t), DCHECK_LE(int64_t, int64_t);
using namespace tensorflow;

// Cuts that meet in one parameter are one finding, so each case that has one gets its own kernel.
#define CLEAR(name)                                                 \
  __global__ void name(float* x, int n) {                           \
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0; \
  }
CLEAR(clear)

CLEAR(launched_kernel)
void launched(float* x, const Tensor& t) {
  GpuLaunchKernel(launched_kernel, 1, 256, 0, nullptr, x, t.NumElements());  // finds: truncated-size high "i < n"
}

void required(void* context, float* x, const Tensor& t) {
  OP_REQUIRES(context, FastBoundsCheck(t.NumElements(), INT_MAX), 0);
  GpuLaunchKernel(clear, 1, 256, 0, nullptr, x, t.dim_size(0) * t.shape().dim_size(1));
}

void checked(float* x, const Tensor& t) {
  CHECK_LE(t.shape().num_elements(), INT_MAX);
  clear<<<1, 256>>>(x, t.NumElements());
}

CLEAR(debug_only_kernel)
void debug_only(float* x, const Tensor& t) {
  DCHECK_LE(t.NumElements(), INT_MAX);
  debug_only_kernel<<<1, 256>>>(x, t.NumElements());  // finds: truncated-size low "only an assertion"
}

CLEAR(the_configuration_cuts_kernel)
void the_configuration_cuts(float* x, const Tensor& t) {
  const GpuLaunchConfig config = GetGpuLaunchConfig(t.NumElements(), 0);  // finds: truncated-size high
  the_configuration_cuts_kernel<<<1, 256>>>(x, config.virtual_thread_count);
}
