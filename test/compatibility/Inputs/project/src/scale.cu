__global__ void scale(float* x, int cols) {
  int start = blockIdx.x * cols;
  for (int c = threadIdx.x; c < cols; c += 256) x[start + c] *= 2.0f;
}
void run_scale(float* x, int rows, int cols) { scale<<<rows, 256>>>(x, cols); }

__global__ void never_launched(float* x, int cols) { x[blockIdx.y * cols] = 0; }

__global__ void fill(float* x, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) x[i] = 1;
}
void run_fill(float* x, int count) { fill<<<(count + 255LL) / 256, 256>>>(x, count); }

void accepted(float* x, int row, int cols) { x[row * cols] = 0; }  // NOLINT(width-narrow-offset)
void repaired(float* x, long row, long cols) { x[row * cols] = 0; }  // NOLINT(width-narrow-offset)
