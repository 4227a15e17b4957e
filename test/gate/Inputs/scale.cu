__global__ void scale(float* x, int rows, int cols) {
  int row = blockIdx.x;
  for (int c = threadIdx.x; c < cols && c < 1024; c += 32) x[row * cols + c] *= 2.0f;
}
