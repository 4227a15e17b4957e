// An accessor multiplies each subscript by a stride, in its own index type.
// RUN: expect-findings %s --level=medium
#include <torch/extension.h>

__global__ void outer_kernel(torch::PackedTensorAccessor32<float, 2> a) {
  a[blockIdx.x][0] = 0;  // finds: weak-guard medium
}
void outer(torch::Tensor t) { outer_kernel<<<t.size(0), 1>>>(t.packed_accessor32<float, 2>()); }

__global__ void inner_kernel(torch::PackedTensorAccessor32<float, 2> a) {
  auto row = a[0];
  row[blockIdx.x] = 0;  // finds: weak-guard medium
}
void inner(torch::Tensor t) { inner_kernel<<<t.size(1), 1>>>(t.packed_accessor32<float, 2>()); }

__global__ void contiguous_kernel(torch::PackedTensorAccessor32<float, 3> a) {
  a[blockIdx.x][threadIdx.y][threadIdx.x] = 0;
}
void contiguous(torch::Tensor t) {
  TORCH_CHECK(t.is_contiguous());
  contiguous_kernel<<<t.size(0), dim3(16, 16)>>>(t.packed_accessor32<float, 3>());
}

__global__ void wide_kernel(torch::PackedTensorAccessor64<float, 2> a) { a[blockIdx.x][threadIdx.x] = 0; }
void wide(torch::Tensor t) { wide_kernel<<<t.size(0), 32>>>(t.packed_accessor64<float, 2>()); }

__global__ void subscript_wraps(torch::PackedTensorAccessor64<float, 1> a, int cols) {
  a[blockIdx.x * cols] = 0;  // finds: late-widening medium
}

static __global__ void flat_kernel(torch::PackedTensorAccessor64<float, 1> a, int cols) {
  a[int(blockIdx.x) * cols] = 0;  // finds: late-widening high "8 GiB"
}
void flat(torch::Tensor t, int rows, int cols) { flat_kernel<<<rows, 1>>>(t.packed_accessor64<float, 1>(), cols); }

__global__ void fresh_kernel(torch::PackedTensorAccessor32<float, 2> a) { a[blockIdx.x][threadIdx.x] = 0; }
void fresh(torch::Tensor like, int64_t rows) {
  TORCH_CHECK(rows <= 1 << 20);
  torch::Tensor t = torch::zeros({rows, 32}).to(like.device()), u = like.new_empty({rows, 32});
  fresh_kernel<<<rows, 32>>>(t.packed_accessor32<float, 2>());
  fresh_kernel<<<rows, 32>>>(u.packed_accessor32<float, 2>());
}
