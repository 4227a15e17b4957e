// CUTLASS's element types and integer helpers. Layouts and tensors are left unknown.
#pragma once
#include "cuda_floats.h"
#include "libcudacxx.h"

#define CUTLASS_HOST_DEVICE __host__ __device__ inline
#define CUTLASS_DEVICE __device__ inline
#define CUTLASS_GLOBAL __global__ static
#define CUTLASS_PRAGMA_UNROLL
#define CUTLASS_PRAGMA_NO_UNROLL
#define CUTE_HOST_DEVICE CUTLASS_HOST_DEVICE
#define CUTE_DEVICE CUTLASS_DEVICE
#define CUTE_UNROLL
#define CUTE_NO_UNROLL

namespace cutlass {

__WL_SCALAR(half_t, unsigned short)
__WL_SCALAR(bfloat16_t, unsigned short)
__WL_SCALAR(float_e4m3_t, unsigned char)
__WL_SCALAR(float_e5m2_t, unsigned char)
constexpr int NumThreadsPerWarp = 32, NumThreadsPerWarpGroup = 128, NumWarpsPerWarpGroup = 4;

}  // namespace cutlass

namespace cute {

using cutlass::bfloat16_t;
using cutlass::half_t;
using std::conditional_t;
using std::is_same_v;

template <class A, class B>
constexpr auto ceil_div(A a, B b) { return (a + b - 1) / b; }

template <class A, class B>
constexpr auto round_up(A a, B b) { return ceil_div(a, b) * b; }

}  // namespace cute
