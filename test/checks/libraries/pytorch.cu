// RUN: expect-findings %s
#include <ATen/cuda/detail/IndexUtils.cuh>
#include <ATen/cuda/detail/KernelUtils.h>
#include <torch/all.h>

using at::cuda::detail::canUse32BitIndexMath;

// Cuts that meet in one parameter are one finding, so each case that has one gets its own kernel.
#define CLEAR(name)                                                 \
  __global__ void name(float* x, int n) {                           \
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0; \
  }
CLEAR(clear)

CLEAR(count_is_cut_kernel)
void count_is_cut(at::Tensor t) {
  count_is_cut_kernel<<<1, 256>>>(t.data_ptr<float>(), t.numel());  // finds: truncated-size high
}

CLEAR(one_dimension_is_cut_kernel)
void one_dimension_is_cut(at::Tensor t) {
  const int heads = t.size(1);  // finds: truncated-size low
  one_dimension_is_cut_kernel<<<1, 256>>>(t.data_ptr<float>(), heads);
}

void checked(at::Tensor t) {
  TORCH_CHECK(t.numel() <= INT_MAX, "too large");
  clear<<<1, 256>>>(t.data_ptr<float>(), t.size(0) * t.size(1));
}

CLEAR(elements_are_not_bytes_kernel)
void elements_are_not_bytes(at::Tensor t) {
  TORCH_CHECK(t.numel() <= INT_MAX);
  elements_are_not_bytes_kernel<<<1, 256>>>(t.data_ptr<float>(), t.nbytes());  // finds: weak-guard high
}

void dispatched(at::Tensor t) {
  if (canUse32BitIndexMath(t)) clear<<<1, 256>>>(t.data_ptr<float>(), t.numel());
}

void covers_strides(at::Tensor t) {
  if (canUse32BitIndexMath(t)) clear<<<1, 256>>>(t.data_ptr<float>(), (t.size(0) - 1) * t.stride(0));
}

CLEAR(covers_one_tensor_kernel)
void covers_one_tensor(at::Tensor in, at::Tensor out) {
  if (canUse32BitIndexMath(in)) covers_one_tensor_kernel<<<1, 256>>>(out.data_ptr<float>(), out.numel());  // finds: weak-guard high
}

CLEAR(with_a_larger_limit_kernel)
void with_a_larger_limit(at::Tensor t) {
  if (canUse32BitIndexMath(t, UINT_MAX)) with_a_larger_limit_kernel<<<1, 256>>>(t.data_ptr<float>(), t.numel());  // finds: weak-guard high
}

__global__ void loop(float* x, int64_t n) {
  CUDA_KERNEL_LOOP(i, n) x[i] = 0;  // finds: truncated-size high
}
void get_blocks_does_not_bound_its_argument(at::Tensor t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "loop", [&] {
    loop<<<at::cuda::detail::GET_BLOCKS(t.numel()), 1024>>>(t.data_ptr<float>(), t.numel());
  });
}

void accessor_checks_the_count(at::Tensor t) {
  auto accessor = t.packed_accessor32<float, 1>();
  clear<<<1, 256>>>(accessor.data(), t.numel());
}
