// RUN: expect-findings %s
#include <algorithm>

__global__ void work(float* x) { x[threadIdx.x] = 0; }

void by_static_shared_memory(float* x, const cudaDeviceProp& device) {
  cudaFuncAttributes kernel;
  cudaFuncGetAttributes(&kernel, work);
  const size_t blocks = device.sharedMemPerMultiprocessor / kernel.sharedSizeBytes;  // finds: zero-divisor high
  work<<<std::min<size_t>(blocks, 32), 256>>>(x);
}

void only_when_it_is_used(float* x, const cudaDeviceProp& device) {
  cudaFuncAttributes kernel;
  cudaFuncGetAttributes(&kernel, work);
  size_t blocks = 32;
  if (kernel.sharedSizeBytes > 0)
    blocks = std::min(blocks, device.sharedMemPerMultiprocessor / kernel.sharedSizeBytes);
  work<<<blocks, 256>>>(x);
}

void by_occupancy(float* x, int tiles) {
  int resident = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, work, 256, 0);
  work<<<tiles / resident, 256>>>(x);  // finds: zero-divisor low "no multiprocessor"
}

void by_occupancy_with_much_shared_memory(float* x, int tiles) {
  int resident = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, work, 256, 160 << 10);
  work<<<tiles / resident, 256, 160 << 10>>>(x);  // finds: zero-divisor high
}

void ordinary_division(float* x, int n, int per_block) { work<<<n / per_block, 256>>>(x); }
