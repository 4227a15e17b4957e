// RUN: expect-findings %s
#include <ATen/cuda/detail/IndexUtils.cuh>
#include <ATen/cuda/detail/KernelUtils.h>
#include <torch/all.h>

using at::cuda::detail::canUse32BitIndexMath;

__global__ void clear(float* x, int n) {
  for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0;
}

void count_is_cut(at::Tensor t) {
  clear<<<1, 256>>>(t.data_ptr<float>(), t.numel());  // finds: truncated-size high
}

void one_dimension_is_cut(at::Tensor t) {
  const int heads = t.size(1);  // finds: truncated-size low
  clear<<<1, 256>>>(t.data_ptr<float>(), heads);
}

void checked(at::Tensor t) {
  TORCH_CHECK(t.numel() <= INT_MAX, "too large");
  clear<<<1, 256>>>(t.data_ptr<float>(), t.size(0) * t.size(1));
}

void elements_are_not_bytes(at::Tensor t) {
  TORCH_CHECK(t.numel() <= INT_MAX);
  clear<<<1, 256>>>(t.data_ptr<float>(), t.nbytes());  // finds: weak-guard high
}

void dispatched(at::Tensor t) {
  if (canUse32BitIndexMath(t)) clear<<<1, 256>>>(t.data_ptr<float>(), t.numel());
}

void covers_strides(at::Tensor t) {
  if (canUse32BitIndexMath(t)) clear<<<1, 256>>>(t.data_ptr<float>(), (t.size(0) - 1) * t.stride(0));
}

void covers_one_tensor(at::Tensor in, at::Tensor out) {
  if (canUse32BitIndexMath(in)) clear<<<1, 256>>>(out.data_ptr<float>(), out.numel());  // finds: weak-guard high
}

void with_a_larger_limit(at::Tensor t) {
  if (canUse32BitIndexMath(t, UINT_MAX)) clear<<<1, 256>>>(t.data_ptr<float>(), t.numel());  // finds: weak-guard high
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
