#include <stdint.h>
#include <stdlib.h>

#define AT(x, row, cols) (x)[(row) * (cols)]

float narrow(const float* x, int row, int cols) { return AT(x, row, cols); }

float late(const float* x, int row, int cols) {
  const int64_t offset = row * cols;
  return x[offset];
}

float truncated(const float* x, int64_t row, int64_t stride) {
  const int offset = row * stride;
  return x[offset];
}

void* allocate(int rows, int cols) { return malloc(rows * cols * sizeof(float)); }

float wide(const float* x, int row, int cols) { return x[int64_t(row) * cols]; }
