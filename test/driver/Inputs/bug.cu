__global__ void fill(float* out, int rows, int cols) {
  const int row = blockIdx.x;
  const int col = threadIdx.x;
  if (row < rows && col < cols) out[row * cols + col] = 0;
}
