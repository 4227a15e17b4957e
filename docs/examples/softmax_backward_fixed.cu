// The repaired twin of softmax_backward.cu. One index_t runs through the whole chain, and the
// 32-bit kernel is chosen only up to INT_MAX elements. Its index is unsigned, which leaves room
// for the last grid-stride step.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <limits.h>
#include <stdint.h>

template <typename index_t>
__global__ void softmax_backward(__half* grad_input, const __half* output,
                                 const __half* grad_output, index_t outer_size, index_t dim_size,
                                 index_t inner_size) {
  const index_t dim_stride = inner_size;
  const index_t outer_stride = dim_size * dim_stride;

  for (index_t slice = blockIdx.y; slice < outer_size; slice += gridDim.y) {
    const index_t outer_offset = slice * outer_stride;
    for (index_t column = index_t(blockIdx.x) * blockDim.x + threadIdx.x; column < inner_size;
         column += index_t(blockDim.x) * gridDim.x) {
      const index_t data_offset = outer_offset + column;

      float dot = 0.0f;
      for (index_t d = 0; d < dim_size; ++d) {
        const index_t offset = data_offset + d * dim_stride;
        dot += __half2float(grad_output[offset]) * __half2float(output[offset]);
      }
      for (index_t d = 0; d < dim_size; ++d) {
        const index_t offset = data_offset + d * dim_stride;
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
  if (outer * dim * inner <= INT_MAX) {
    softmax_backward<uint32_t>
        <<<grid, threads, 0, stream>>>(grad_input, output, grad_output, outer, dim, inner);
  } else {
    softmax_backward<int64_t>
        <<<grid, threads, 0, stream>>>(grad_input, output, grad_output, outer, dim, inner);
  }
}
