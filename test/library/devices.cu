// Shuffles, 24-bit products and the driver's attributes.
// RUN: expect-findings %s
#include <cooperative_groups.h>

__global__ void broadcast(float* x, int cols) {
  int start = 0;
  if (threadIdx.x == 0) start = blockIdx.x * cols;  // finds: narrow-offset medium
  start = __shfl_sync(~0U, start, 0);
  if (threadIdx.x > 0) x[start] = 0;
}
__global__ void wide_broadcast(float* x, int cols) {
  long start = 0;
  if (threadIdx.x == 0) start = long(blockIdx.x) * cols;
  x[__shfl_sync(~0U, start, 0)] = 0;
}
__global__ void own_bound_is_not_the_neighbours(float* x, unsigned stride) {
  const unsigned start = __shfl_down_sync(~0U, threadIdx.x * stride, 1);  // finds: narrow-offset low
  if (threadIdx.x == 0) x[start] = 0;
}
__global__ void source_passed_the_same_test(float* x, const int* rows) {
  const int row = rows[threadIdx.x];
  if (row >= 1024) return;
  x[__shfl_xor_sync(~0U, row, 1) * 4096] = 0;
}
__global__ void shuffle_of_a_tile(float* x, int cols) {
  auto warp = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  x[warp.shfl(blockIdx.x * cols, 0)] = 0;  // finds: narrow-offset medium
}
__global__ void reduction(float* x) {
  int count = x[threadIdx.x] > 0;
  count += __shfl_xor_sync(~0U, count, 1);
  count += __shfl_xor_sync(~0U, count, 2);
  count += __shfl_xor_sync(~0U, count, 4);
  x[count] = 0;
}

__global__ void operand_is_cut_kernel(float* x) {
  x[__umul24(blockIdx.x, 2)] = 0;  // finds: truncated-size high "uint24"
}
void operand_is_cut(float* x) { operand_is_cut_kernel<<<1 << 25, 1>>>(x); }
__global__ void operand_fits_kernel(float* x) { x[__umul24(blockIdx.x, 2)] = 0; }
void operand_fits(float* x) { operand_fits_kernel<<<1 << 24, 1>>>(x); }
__global__ void sign_takes_a_bit_kernel(float* x) {
  x[__mul24(blockIdx.x, 2)] = 0;  // finds: truncated-size high "int24"
}
void sign_takes_a_bit(float* x) { sign_takes_a_bit_kernel<<<1 << 24, 1>>>(x); }

void attribute_may_be_zero(float* x, int rows, int cols) {
  int minor;
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0);
  if (minor == 0) x[rows * cols] = 0;  // finds: narrow-offset high
}
void property_may_be_zero(float* x, int rows, int cols) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (!device.integrated) x[rows * cols] = 0;  // finds: narrow-offset high
}
void there_is_a_multiprocessor(float* x, int rows, int cols) {
  int cuda, hip;
  cudaDeviceProp device;
  cudaDeviceGetAttribute(&cuda, cudaDevAttrMultiProcessorCount, 0);
  hipDeviceGetAttribute(&hip, hipDeviceAttributeMultiprocessorCount, 0);
  cudaGetDeviceProperties(&device, 0);
  if (cuda == 0 || hip == 0 || device.multiProcessorCount == 0) x[rows * cols] = 0;
}
