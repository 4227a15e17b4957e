// ggml's division by multiplication is exact only below 2^31.
// RUN: expect-findings --level=medium %s
__device__ unsigned fastdiv(unsigned n, uint3 divisor);

__global__ void up_to_2_32(float* x, uint3 divisor, size_t n) {
  const size_t i = size_t(blockIdx.x) * 256 + threadIdx.x;
  if (i < n && n <= 4000000000U) x[fastdiv(i, divisor)] = 0;  // finds: weak-guard high
}
__global__ void below_2_31(float* x, uint3 divisor, size_t n) {
  const size_t i = size_t(blockIdx.x) * 256 + threadIdx.x;
  if (i < n && n <= 2000000000U) x[fastdiv(i, divisor)] = 0;
}
