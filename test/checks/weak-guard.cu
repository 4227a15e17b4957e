// RUN: expect-findings %s
#include <climits>
#include <cstdint>

template <int Copy>
__global__ void rows_of(float* x, int cols) {
  for (int col = 0; col < cols; ++col) x[int(blockIdx.x) * cols + col] = 0;
}

void right(float* x, int rows, int cols) {
  if (int64_t(rows) * cols <= INT_MAX) rows_of<0><<<rows, 1>>>(x, cols);
}

__global__ void a(float* x, int cols) { x[int(blockIdx.x) * cols] = 0; }  // finds: weak-guard high "other_count <= INT_MAX"
void wrong_tensor(float* x, int rows, int cols, int64_t other_count) {
  if (other_count <= INT_MAX) a<<<rows, 1>>>(x, cols);
}

__global__ void b(float* x, int cols) { x[int(blockIdx.x) * cols] = 0; }  // finds: weak-guard high "UINT_MAX"
void unsigned_limit(float* x, int rows, int cols) {
  if (int64_t(rows) * cols <= UINT_MAX) b<<<rows, 1>>>(x, cols);
}

__global__ void c(float* x, int cols) { x[int(blockIdx.x) * cols] = 0; }  // finds: weak-guard high
void each_factor(float* x, int64_t rows, int64_t cols) {
  if (rows <= INT_MAX && cols <= INT_MAX) c<<<rows, 1>>>(x, cols);
}

__global__ void d(char* x, int cols) { x[int(blockIdx.x) * cols * 4] = 0; }  // finds: weak-guard high
void elements_not_bytes(char* x, int rows, int cols) {
  if (int64_t(rows) * cols <= INT_MAX) d<<<rows, 1>>>(x, cols);
}

__global__ void e(float* x, int n) {
  for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0;
}
void tested_after_the_cut(float* x, int64_t count) {
  const int n = count;  // finds: weak-guard high
  if (n <= INT_MAX) e<<<1, 256>>>(x, n);
}

__global__ void f(float* x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)  // finds: weak-guard low "within 1%"
    x[i] = 0;
}
void no_room_for_the_step(float* x, int64_t n) {
  if (n <= INT_MAX) f<<<1024, 256>>>(x, n);
}

__global__ void g(float* x, int cols) { x[int(blockIdx.x) * cols] = 0; }  // finds: weak-guard high
void the_guard_itself_wraps(float* x, int rows, int cols) {
  if (rows * cols < INT_MAX) g<<<rows, 1>>>(x, cols);
}
