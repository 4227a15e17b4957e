// RUN: expect-findings %s
// The library is only declared, so all that is known of it comes from its data file.
namespace cutlass {
struct FastDivmod {
  int divisor;
  __device__ void fast_divmod(int& quotient, int& remainder, int dividend) const;
};
__host__ __device__ int ceil_div(int, int), const_min(int, int), canonical_lane_idx();
}  // namespace cutlass

__global__ void recomposed(float* x, cutlass::FastDivmod cols) {
  int row = 0, col = 0;
  cols.fast_divmod(row, col, blockIdx.x);
  x[row * cols.divisor + col] = 0;
}

__global__ void with_another_pitch(float* x, cutlass::FastDivmod cols, int pitch) {
  int row = 0, col = 0;
  cols.fast_divmod(row, col, blockIdx.x);
  x[row * pitch] = 0;  // finds: narrow-offset low
}

__global__ void lanes(float* x, int n) {
  x[cutlass::canonical_lane_idx() * cutlass::const_min(n, 4096)] = 0;
}

void round_up_wraps(float* x, int n) {
  lanes<<<cutlass::ceil_div(n, 128), 128>>>(x, n);  // finds: launch-size low
}
