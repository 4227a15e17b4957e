// RUN: expect-findings %s
#include <algorithm>
#include <cstdint>

__global__ void work(float* x) { x[threadIdx.x] = 0; }

void product(float* x, int rows, int cols) {
  work<<<rows * cols / 256, 256>>>(x);  // finds: launch-size high
}

void grid_y(float* x, int batch) {
  work<<<dim3(1, batch), 256>>>(x);  // finds: launch-size high "grid.y" "65535"
}

void grid_z(float* x, int batch) {
  dim3 grid;
  grid.z = batch;
  work<<<grid, 256>>>(x);  // finds: launch-size high "grid.z"
}

void grid_y_clamped(float* x, int batch) { work<<<dim3(1, std::min(batch, 65535)), 256>>>(x); }

void round_up_wraps(float* x, int n) {
  work<<<(n + 255) / 256, 256>>>(x);  // finds: launch-size low
}

void round_up_safely(float* x, int n) {
  if (n > 0) work<<<(n - 1) / 256 + 1, 256>>>(x);
}

void cut_before_dividing(float* x, int64_t n) {
  if (n > 0) work<<<int(n + 255) / 256, 256>>>(x);  // finds: launch-size medium
}

void shared_memory(float* x, int rows, int cols) {
  work<<<1, 256, rows * cols * sizeof(float)>>>(x);  // finds: launch-size low "more shared memory than a device has"
}
