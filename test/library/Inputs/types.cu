// Each kernel has a finding exactly if a library's type has 32 bits.
#include <ATen/AccumulateType.h>
#include <thrust/iterator/counting_iterator.h>
#include <torch/types.h>

#include <cuda/std/mdspan>
#include <cute/layout.hpp>
#include <utility>

// Only the real headers have these 64-bit types. An unknown type would be a gap.
#ifdef REAL_HEADERS
__global__ void pytorch(float* x, c10::StreamId cols) { x[blockIdx.x * cols] = 0; }
__global__ void cccl(float* x, cuda::std::incrementable_traits<float*>::difference_type cols) { x[blockIdx.x * cols] = 0; }
__global__ void cutlass_bits(float* x, cute::uint_bit_t<64> cols) { x[blockIdx.x * cols] = 0; }
#endif

using Narrow = at::PackedTensorAccessor32<float, 2>;
using Wide = at::PackedTensorAccessor64<float, 2>;
using Counter = thrust::counting_iterator<int>;
using Extents = cuda::std::dextents<int, 2>;

__global__ void size(float* x, decltype(std::declval<at::Tensor>().size(0)) cols) { x[blockIdx.x * cols] = 0; }
__global__ void stride(float* x, decltype(std::declval<at::Tensor>().stride(0)) cols) { x[blockIdx.x * cols] = 0; }
__global__ void count(float* x, decltype(std::declval<at::Tensor>().numel()) cols) { x[blockIdx.x * cols] = 0; }
__global__ void bytes(float* x, decltype(std::declval<at::Tensor>().nbytes()) cols) { x[blockIdx.x * cols] = 0; }
__global__ void accessor32(float* x, decltype(std::declval<Narrow>().stride(0)) cols) { x[blockIdx.x * cols] = 0; }  // finds: narrow-offset medium
__global__ void accessor64(float* x, decltype(std::declval<Wide>().stride(0)) cols) { x[blockIdx.x * cols] = 0; }
__global__ void accumulator(float* x, at::acc_type<int, true> cols) { x[blockIdx.x * cols] = 0; }
__global__ void counted(float* x, Counter::value_type cols) { x[blockIdx.x * cols] = 0; }  // finds: narrow-offset medium
__global__ void distance(float* x, Counter::difference_type cols) { x[blockIdx.x * cols] = 0; }
__global__ void extent(float* x, Extents::index_type cols) { x[blockIdx.x * cols] = 0; }  // finds: narrow-offset medium
__global__ void default_extent(float* x, cuda::std::dims<2>::index_type cols) { x[blockIdx.x * cols] = 0; }
