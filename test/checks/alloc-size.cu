// RUN: expect-findings %s
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

void device(float** x, int rows, int cols) {
  cudaMalloc(x, rows * cols * sizeof(float));  // finds: alloc-size high "cudaMalloc"
}

void size_first(float** x, int rows, int cols) { cudaMalloc(x, sizeof(float) * rows * cols); }

void bytes_in_an_int(float* x, int n) {
  const int bytes = n * sizeof(float);  // finds: alloc-size medium
  cudaMemset(x, 0, bytes);
}

void copy(char* to, const char* from, unsigned rows, unsigned pitch) {
  std::memcpy(to, from, rows * pitch);  // finds: alloc-size high "too small"
}

float* array_new(int rows, int cols) {
  return new float[rows * cols];  // finds: alloc-size high
}

void container(std::vector<float>& x, int rows, int cols) {
  x.resize(rows * cols);  // finds: alloc-size high
}

void* bounded(int rows, int cols) {
  return rows <= 4096 && cols <= 4096 ? std::malloc(rows * cols) : nullptr;
}
