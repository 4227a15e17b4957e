// Code that uses the toolkit's device libraries is complete, with or without a toolkit.
// RUN: exits 1 widthlint check %s --format json | findings | FileCheck %s --implicit-check-not=width-
// RUN: env CUDA_HOME=%t.none exits 1 widthlint check %s --format json | findings \
// RUN:   | FileCheck %s --implicit-check-not=width-
// CHECK: complete, 2 of 2 kernels

#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <thrust/device_vector.h>

#include <cub/cub.cuh>
#include <cuda/std/type_traits>

namespace cg = cooperative_groups;

template <int Threads>
__global__ void __launch_bounds__(Threads) sum(const __nv_bfloat16* x, float* out, int cols) {
  using Reduce = cub::BlockReduce<float, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  // CHECK: :[[@LINE+1]] width-narrow-offset
  const float value = __bfloat162float(x[cg::this_thread_block().group_index().x * cols]);
  out[blockIdx.x] = Reduce(storage).Sum(value);
}
template __global__ void sum<128>(const __nv_bfloat16*, float*, int);

__global__ void __launch_bounds__(128) bounded(float* x) {
  unsigned long long lane;
  asm volatile("mov.u64 %0, %clock64;" : "=l"(lane));
  x[threadIdx.x * (1 << 23)] = 0;
}
