// libcu++'s mdspan, and the iterators of Thrust and CUB.
// RUN: expect-findings %s --level=medium
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/cub.cuh>
#include <cuda/std/mdspan>

namespace cs = cuda::std;

__global__ void row_major(float* x, int rows, int cols) {
  cs::mdspan<float, cs::dextents<int, 2>> view(x, rows, cols);
  if (blockIdx.x < view.extent(0)) view(blockIdx.x, 0) = 0;  // finds: narrow-offset medium "dextents<int, 2>> view"
}
__global__ void wide_extents(float* x, int rows, int cols) {
  cs::mdspan view(x, rows, cols);
  if (blockIdx.x < rows) view(blockIdx.x, 0) = 0;
}
__global__ void static_rows(float* x, int rows) {
  cs::mdspan<float, cs::extents<int, cs::dynamic_extent, 64>> view(x, rows);
  if (rows <= 1 << 20 && blockIdx.x < view.extent(0)) view(blockIdx.x, 63) = 0;
}
__global__ void column_major(float* x, int rows, int cols) {
  cs::mdspan<float, cs::dextents<int, 2>, cs::layout_left> view(x, rows, cols);
  if (blockIdx.x < rows) view(blockIdx.x, 0) = 0;
  if (blockIdx.x < cols) view(0, blockIdx.x) = 0;  // finds: narrow-offset medium
}
__global__ void strided(float* x, int rows, int pitch) {
  using Extents = cs::dextents<int, 2>;
  const cs::layout_stride::mapping<Extents> mapping(Extents(rows, 4), cs::array<int, 2>{pitch, 1});
  cs::mdspan<float, Extents, cs::layout_stride> view(x, mapping);
  if (blockIdx.x < rows) view(blockIdx.x, 3) = 0;  // finds: narrow-offset medium
}

__global__ void passed_in(cs::mdspan<float, cs::dextents<int, 2>> view) {
  if (blockIdx.x < view.extents().extent(0)) view(blockIdx.x, 0) = 0;  // finds: narrow-offset medium
}
__global__ void small_view(cs::mdspan<float, cs::dextents<int, 2>> view) { view(blockIdx.x, 3) = 0; }
void launch_small(float* x) { small_view<<<64, 1>>>(cs::mdspan<float, cs::dextents<int, 2>>(x, 64, 4096)); }
template <class T>
__global__ void generic(T* x, int rows, int cols) {
  cs::mdspan<T, cs::dextents<int, 2>> view(x, rows, cols);
  if (blockIdx.x < rows) view(blockIdx.x, 0) = 0;  // finds: narrow-offset medium
}

void narrow_parameter(float* x, size_t n) {
  const auto clear = [=] __device__(int i) { x[i] = 0; };
  thrust::for_each(thrust::device, thrust::counting_iterator<size_t>(0), thrust::counting_iterator<size_t>(n), clear);  // finds: truncated-size high
}
void wide_parameter(float* x, size_t n) {
  const auto clear = [=] __device__(size_t i) { x[i] = 0; };
  thrust::for_each_n(thrust::device, thrust::counting_iterator<size_t>(0), n, clear);
}
void narrow_seed(float* x, int64_t n) {
  const auto clear = [=] __device__(int64_t i) { x[i] = 0; };
  thrust::for_each_n(thrust::make_counting_iterator(0), n, clear);  // finds: truncated-size high
}
void count_bounds_the_item(float* x) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), 1024, [=] __device__(int i) { x[i * 4096] = 0; });
}

void narrow_offsets(void* storage, size_t bytes, float* in, float* out, int rows, int cols) {
  const auto starts = thrust::make_transform_iterator(
      thrust::make_counting_iterator(0), [=] __device__(int row) { return row * cols; });  // finds: narrow-offset high
  cub::DeviceSegmentedReduce::Max(storage, bytes, in, out, rows, starts, starts + 1);
}
void wide_offsets(void* storage, size_t bytes, float* in, float* out, int rows, int cols) {
  const auto starts = thrust::make_transform_iterator(
      thrust::make_counting_iterator(0), [=] __device__(int64_t row) { return row * cols; });
  cub::DeviceSegmentedReduce::Max(storage, bytes, in, out, rows, starts, starts + 1);
}
