// What CuPy declares for the source of its kernels.
#pragma once
#include "cuda_floats.h"

typedef signed char int8;
typedef unsigned char uint8;
typedef short int16;
typedef unsigned short uint16;
typedef int int32;
typedef unsigned uint32;
typedef long long int64;
typedef unsigned long long uint64;
typedef __half float16;
typedef float float32;
typedef double float64;

inline namespace __wl_model {

template <class T, int Rank = 1, bool IsContiguous = false, bool Has32BitIndices = false>
struct CArray {
  ptrdiff_t size() const;
  const ptrdiff_t *shape() const, *strides() const;
  T& operator[](ptrdiff_t) const;
  template <class Index, int Axes> T& operator[](const Index (&coordinates)[Axes]) const;
};

// `i` in an elementwise kernel is any position below the count.
struct CIndexer {
  ptrdiff_t size() const { return elements; }
  const ptrdiff_t* get() const;
  ptrdiff_t __wl_position() const {
    const ptrdiff_t position = ptrdiff_t(blockIdx.x) * blockDim.x + threadIdx.x;
    __builtin_assume(position < elements);
    return position;
  }
  ptrdiff_t elements;
};

}  // namespace __wl_model
