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

struct DeviceSegmentedReduce {
#define __WL_SEGMENTED(name) \
  template <class... Arguments> static cudaError_t name(void* storage, size_t& bytes, Arguments...);
  __WL_SEGMENTED(Reduce) __WL_SEGMENTED(Sum) __WL_SEGMENTED(Min) __WL_SEGMENTED(Max)
  __WL_SEGMENTED(ArgMin) __WL_SEGMENTED(ArgMax)
};

}  // namespace cub
