// What a tensor's copies and layout checks say of its sizes and strides, and what they do not.
// RUN: expect-findings %s --level=medium
#include <ATen/AccumulateType.h>
#include <ATen/OpMathType.h>
#include <ATen/cuda/detail/IndexUtils.cuh>
#include <ATen/cuda/detail/KernelUtils.h>
#include <torch/extension.h>

using at::cuda::detail::canUse32BitIndexMath;

__global__ void safe_rows(float* x, int stride, int cols) {
  const int row = blockIdx.x;
  for (int col = 0; col < cols; ++col) x[row * stride + col] = 0;
}
#define SAFE_ROWS(t) safe_rows<<<t.size(0), 1>>>(t.data_ptr<float>(), t.stride(0), t.size(1))

void contiguous_and_counted(at::Tensor t) {
  TORCH_CHECK(t.is_contiguous() && t.numel() <= INT_MAX);
  SAFE_ROWS(t);
}
void made_contiguous(at::Tensor t) {
  TORCH_CHECK(t.numel() <= INT_MAX);
  t = t.contiguous();
  SAFE_ROWS(t);
}
void copies_have_no_gaps(const at::Tensor& t) {
  TORCH_CHECK(t.numel() <= INT_MAX);
  const at::Tensor twin = t.clone(), blank = at::zeros_like(twin);
  SAFE_ROWS(twin);
  SAFE_ROWS(blank);
}
void copies_keep_the_count(const at::Tensor& t) {
  TORCH_CHECK(at::empty_like(t).numel() <= INT_MAX && t.is_contiguous());
  SAFE_ROWS(t);
}

__global__ void only_counted_kernel(float* x, int stride) {
  x[int(blockIdx.x) * stride] = 0;  // finds: weak-guard high
}
void only_counted(at::Tensor t) {
  TORCH_CHECK(t.numel() <= INT_MAX);
  only_counted_kernel<<<t.size(0), 1>>>(t.data_ptr<float>(), t.stride(0));
}

__global__ void copy_is_checked_kernel(float* x, int stride) {
  x[int(blockIdx.x) * stride] = 0;  // finds: weak-guard high
}
void copy_is_checked(at::Tensor t) {
  TORCH_CHECK(canUse32BitIndexMath(t.contiguous()));
  copy_is_checked_kernel<<<t.size(0), 1>>>(t.data_ptr<float>(), t.stride(0));
}

void same_elements(const at::Tensor& t) {
  TORCH_CHECK(t.nbytes() <= INT_MAX);
  const at::Tensor out = at::empty_like(t);
  const int bytes = out.nbytes();
  cudaMemset(out.data_ptr(), 0, bytes);
}
void other_elements(const at::Tensor& t) {
  TORCH_CHECK(t.nbytes() <= INT_MAX);
  const at::Tensor out = at::ones_like(t, at::kDouble);
  const int bytes = out.nbytes();  // finds: weak-guard medium
  cudaMemset(out.data_ptr(), 0, bytes);
}

__global__ void accumulator_is_wide(float* x, int cols) {
  const at::acc_type<int, true> row = blockIdx.x;
  x[row * cols] = 0;
}
__global__ void operand_type_is_not(float* x, int cols) {
  const at::opmath_type<int> row = blockIdx.x;
  x[row * cols] = 0;  // finds: narrow-offset medium
}

__global__ void step_wraps_kernel(char* x, int64_t n) {
  CUDA_KERNEL_LOOP_TYPE(i, n, int64_t) x[i] += 1;  // finds: late-widening high
}
void step_wraps(char* x, int64_t n) { step_wraps_kernel<<<at::cuda::detail::GET_BLOCKS(n), 1024>>>(x, n); }

__global__ void step_fits_kernel(char* x, int64_t n) { CUDA_KERNEL_LOOP_TYPE(i, n, int64_t) x[i] += 1; }
void step_fits(char* x, int64_t n) { step_fits_kernel<<<4096, 1024>>>(x, n); }

at::Tensor shape_is_still_a_size(const at::Tensor& t) {
  const int count = t.numel();  // finds: truncated-size high
  return at::empty({count, 2}, t.options());
}
