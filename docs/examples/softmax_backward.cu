// The gradient of a softmax over the middle axis of an [outer, dim, inner] tensor.
// All index arithmetic is 32 bits wide. For shape [1, 2, 2^31+1] the last element's offset,
// 2^32+1, wraps to 1: a valid address, so no bounds checker objects.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <stdint.h>

__global__ void softmax_backward(__half* grad_input, const __half* output,
                                 const __half* grad_output, uint32_t outer_size, uint32_t dim_size,
                                 uint32_t inner_size) {
  const uint32_t dim_stride = inner_size;
  const uint32_t outer_stride = dim_size * dim_stride;

  for (uint32_t slice = blockIdx.y; slice < outer_size; slice += gridDim.y) {
    const uint32_t outer_offset = slice * outer_stride;
    for (uint32_t column = blockIdx.x * blockDim.x + threadIdx.x; column < inner_size;
         column += blockDim.x * gridDim.x) {
      const uint32_t data_offset = outer_offset + column;

      float dot = 0.0f;
      for (uint32_t d = 0; d < dim_size; ++d) {
        const uint32_t offset = data_offset + d * dim_stride;
        dot += __half2float(grad_output[offset]) * __half2float(output[offset]);
      }
      for (uint32_t d = 0; d < dim_size; ++d) {
        const uint32_t offset = data_offset + d * dim_stride;
        const float gradient = __half2float(grad_output[offset]) - dot;
        grad_input[offset] = __float2half(__half2float(output[offset]) * gradient);
      }
    }
  }
}

void launch_softmax_backward(__half* grad_input, const __half* output, const __half* grad_output,
                             int64_t outer, int64_t dim, int64_t inner, cudaStream_t stream) {
  if (outer <= 0 || dim <= 0 || inner <= 0) return;
  const int64_t threads = 256;
  const int64_t blocks = (inner + threads - 1) / threads;
  const dim3 grid(blocks < 1024 ? blocks : 1024, outer < 64 ? outer : 64);
  softmax_backward<<<grid, threads, 0, stream>>>(grad_input, output, grad_output, outer, dim,
                                                 inner);
}
