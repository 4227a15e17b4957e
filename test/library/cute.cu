// CuTe multiplies a coordinate by a stride in their own types, with or without its headers.
// RUN: expect-findings %s --level=medium
#include <cute/tensor.hpp>

__global__ void int_strides(float* x, int rows, int cols) {
  auto layout = cute::make_layout(cute::make_shape(rows, cols), cute::make_stride(cols, 1));
  auto tensor = cute::make_tensor(cute::make_gmem_ptr(x), layout);
  tensor(blockIdx.x, 0) = 0;  // finds: narrow-offset medium
}
__global__ void wide_strides(float* x, int rows, int cols) {
  auto layout = cute::make_layout(cute::make_shape(rows, cols), cute::make_stride(int64_t(cols), 1));
  auto tensor = cute::make_tensor(cute::make_gmem_ptr(x), layout);
  tensor(blockIdx.x, 0) = 0;
}
__global__ void nested(float* x, int heads, int rows, int cols, int head_stride) {
  auto tensor = cute::make_tensor(cute::make_gmem_ptr(x), cute::make_shape(cute::make_shape(heads, rows), cols), cute::make_stride(cute::make_stride(head_stride, cols), 1));
  tensor(cute::make_coord(0, int(blockIdx.x)), 0) = 0;  // finds: narrow-offset medium
}
__global__ void nested_wide(float* x, int heads, int rows, int cols, int64_t head_stride) {
  auto tensor = cute::make_tensor(cute::make_gmem_ptr(x), cute::make_shape(cute::make_shape(heads, rows), cols), cute::make_stride(cute::make_stride(head_stride, int64_t(cols)), 1));
  tensor(cute::make_coord(0, int(blockIdx.x)), 0) = 0;
}
__global__ void nested_and_packed(float* x, int heads, int rows, int cols) {
  auto tensor = cute::make_tensor(cute::make_gmem_ptr(x), cute::make_shape(cute::make_shape(cols, 2), rows));
  tensor(cute::make_coord(0, 0), int(blockIdx.x)) = 0;  // finds: narrow-offset medium
}
__global__ void two_nested_modes(float* x, int heads, int rows, int cols) {
  auto tensor = cute::make_tensor(cute::make_gmem_ptr(x), cute::make_shape(cute::make_shape(cols, 2), cute::make_shape(heads, rows)));
  tensor(cute::make_coord(0, 0), cute::make_coord(0, int(blockIdx.x))) = 0;  // finds: narrow-offset medium
}
__global__ void one_mode(float* x, int rows, int row_stride) {
  auto tensor = cute::make_tensor(cute::make_gmem_ptr(x), cute::make_layout(rows, row_stride));
  tensor(int(blockIdx.x)) = 0;  // finds: narrow-offset medium
}
__global__ void one_wide_mode(float* x, int rows, int64_t row_stride) {
  auto tensor = cute::make_tensor(cute::make_gmem_ptr(x), cute::make_layout(rows, row_stride));
  tensor(int(blockIdx.x)) = 0;
}
__global__ void joined(float* x, int rows, int cols) {
  auto layout = cute::make_layout(cute::make_layout(rows, cols), cute::make_layout(cols, 1));
  cute::make_tensor(cute::make_gmem_ptr(x), layout)(int(blockIdx.x), 0) = 0;  // finds: narrow-offset medium
}
__global__ void joined_wide(float* x, int rows, int cols) {
  auto layout = cute::make_layout(cute::make_layout(rows, int64_t(cols)), cute::make_layout(cols, 1));
  cute::make_tensor(cute::make_gmem_ptr(x), layout)(int(blockIdx.x), 0) = 0;
}
__global__ void unpacked(float* x, cute::Shape<int, int> problem) {
  auto [rows, cols] = problem;
  if (blockIdx.x < rows) x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}
__global__ void unpacked_wide(float* x, cute::Shape<int, int64_t> problem) {
  auto [rows, cols] = problem;
  if (blockIdx.x < rows) x[blockIdx.x * cols] = 0;
}
struct Accumulator {
  __device__ float* data();
};
__global__ void fragment(Accumulator tile, int rows, int cols) {
  auto view = cute::make_tensor(tile.data(), cute::make_layout(cute::make_shape(rows, cols), cute::make_stride(cute::_1{}, cute::_1{})));
  for (int row = 0; row < rows; ++row)
    for (int col = 0; col < cols; ++col) view(row, col) = 0;
}
template <class Fragment>
__device__ void clear_fragment(Fragment& registers) {
  for (int i = 0; i < size(registers); ++i) registers[i] = 0;
}
