// RUN: mkdir %t && cd %t && cp %s lf.cu && sed 's/$/\r/' %s > crlf.cu && tr '\n' '\r' < %s > cr.cu
// RUN: sed 's/: assume /:\xc2\xa0assume\xc2\xa0/' %s > pasted.cu
// RUN: expect-findings .
#include <climits>
#include <cstdint>

// widthlint: assume rows * cols <= INT_MAX
__global__ void alone(float* x, int rows, int cols) {
  const int row = blockIdx.x;
  if (row < rows) x[row * cols] = 0;
}

__global__ void inside_the_body(float* x, int rows, int cols) {
  // widthlint: assume rows <= 2^15 && cols <= 2^16
  const int row = blockIdx.x;
  if (row < rows) x[row * cols] = 0;
}

// widthlint: assume rows * cols <= INT_MAX
__global__ void too_weak(float* x, int rows, int cols) {
  const int row = blockIdx.x;
  if (row < rows) x[row * cols * 3] = 0;  // finds: narrow-offset medium
}

// widthlint: assume rows * cols <= INT_MAX
__global__ void fill(float* x, int rows, int cols) {
  const int row = blockIdx.x;
  if (row < rows) x[row * cols] = 0;
}

void keeps_it(float* x, int rows, int cols) {
  if (int64_t(rows) * cols <= INT_MAX) fill<<<rows, 1>>>(x, rows, cols);
}

void breaks_it(float* x, int rows, int cols) {
  fill<<<rows, 1>>>(x, rows, cols);  // finds: weak-guard high "rows * cols <= INT_MAX"
}
