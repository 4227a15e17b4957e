// AMD rejects a launch of 2^32 threads or more on one axis.
// RUN: expect-findings %s --level=medium
#include <hip/hip_runtime.h>
#include <torch/extension.h>

__global__ void fill(float* x, size_t n) {
  for (size_t i = size_t(blockIdx.x) * 256 + threadIdx.x; i < n; i += size_t(gridDim.x) * 256) x[i] = 0;
}
void one_thread_each(at::Tensor t) {
  fill<<<(t.numel() + 255) / 256, 256>>>(t.data_ptr<float>(), t.numel());  // finds: launch-size high "AMD's limit of 4294967295"
}
void capped(at::Tensor t) {
  fill<<<std::min<size_t>((t.numel() + 255) / 256, 65536), 256>>>(t.data_ptr<float>(), t.numel());
}
