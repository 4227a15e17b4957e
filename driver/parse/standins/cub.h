// Most of CUB's algorithms are left unknown. Code that uses them also relies on what they include.
#pragma once
#include "cuda_floats.h"
#include "iterators.h"
#include "libcudacxx.h"

#define CUB_VERSION 200800
#define CUB_PTX_WARP_THREADS 32
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))

namespace cub {

template <class T, class Offset = ptrdiff_t>
using CountingInputIterator = thrust::counting_iterator<T>;
template <class T, class Function, class Base, class Offset = ptrdiff_t>
using TransformInputIterator = thrust::transform_iterator<Function, Base>;

inline namespace __wl_model {

// Segment `n` starts at `in[begins[n]]` and ends before `in[ends[n]]`.
#define __WL_SEGMENTED(name)                                                                      \
  template <class In, class Out, class Begins, class Ends, class... Rest>                         \
  static cudaError_t name(void* storage, size_t& bytes, In in, Out, int64_t segments, Begins begins, \
                          Ends ends, Rest...) {                                                   \
    if (!storage) bytes = __wl_storage_bytes();                                                   \
    for (int64_t n = 0; n < segments; ++n) (void)(in + begins[n]), (void)(in + ends[n]);          \
    return cudaGetLastError();                                                                    \
  }

size_t __wl_storage_bytes();

struct DeviceSegmentedReduce {
  __WL_SEGMENTED(Reduce) __WL_SEGMENTED(Sum) __WL_SEGMENTED(Min) __WL_SEGMENTED(Max)
  __WL_SEGMENTED(ArgMin) __WL_SEGMENTED(ArgMax)
};

}  // namespace __wl_model
}  // namespace cub
