// RUN: expect-findings %s -- -fopenmp
// RUN: expect-findings %s
#include <cstddef>

void narrow(float* x, int rows, int cols) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row)
    for (int col = 0; col < cols; ++col) x[row * cols + col] = 0;  // finds: narrow-offset high
}

void wide(float* x, int rows, int cols) {
#pragma omp parallel for collapse(2)
  for (int row = 0; row < rows; ++row)
    for (int col = 0; col < cols; ++col) x[std::size_t(row) * cols + col] = 0;
}

void counter(float* x, std::size_t n) {
#pragma omp parallel
#pragma omp for simd
  for (int i = 0; i < n; ++i) x[i] = 0;  // finds: loop-counter high
}
