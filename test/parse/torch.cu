// Tensors, checks and dispatch work without PyTorch's headers.
// RUN: env LIBTORCH=%t.none exits 1 widthlint check %s --format json > %t
// RUN: findings < %t | FileCheck %s --implicit-check-not=width-
// CHECK: complete, 2 of 2 kernels

#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

template <class T>
__global__ void fill(T* x, int count) {
  for (long i = blockIdx.x; i < count; i += gridDim.x) x[i] = 0;
}

template <class T>
__global__ void fillRows(T* x, int rows, int cols) {
  if (blockIdx.x < rows && threadIdx.x < cols) x[blockIdx.x * cols + threadIdx.x] = 0;
}

void unguarded(torch::Tensor x) {
  const at::cuda::OptionalCUDAGuard guard(device_of(x));
  // CHECK: :[[@LINE+1]] width-truncated-size
  const int count = x.numel();
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "fill", [&] {
    fill<<<64, 1, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<scalar_t>(), count);
  });
}

torch::Tensor guarded(int64_t rows, int64_t cols, torch::Tensor like) {
  TORCH_CHECK(rows > 0 && cols > 0 && rows * cols <= INT_MAX, "too large: ", rows);
  auto x = torch::empty({rows, cols}, like.options().dtype(torch::kFloat32));
  fillRows<<<rows, 256>>>(x.data_ptr<float>(), rows, cols);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return x;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("guarded", &guarded); }
