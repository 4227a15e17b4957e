// RUN: expect-findings %s
// Each launch is safe, for the reason in its name. The last shows that the kernel needs one.
#include <algorithm>
#include <cassert>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#define KERNEL(name)                                                          \
  __global__ void name(float* x, int cols) {                                  \
    for (int col = 0; col < cols; ++col) x[int(blockIdx.x) * cols + col] = 0; \
  }
static KERNEL(fill)

void early_return(float* x, int rows, int cols) {
  if (int64_t(rows) * cols > INT_MAX) return;
  fill<<<rows, 1>>>(x, cols);
}

void throws(float* x, int rows, int cols) {
  if (int64_t(rows) * cols > INT_MAX) throw std::length_error("too large");
  fill<<<rows, 1>>>(x, cols);
}

#define REQUIRE(condition) do { if (!(condition)) std::abort(); } while (0)
void aborts(float* x, int rows, int cols) {
  REQUIRE(size_t(rows) * size_t(cols) < (size_t{1} << 31));
  fill<<<rows, 1>>>(x, cols);
}

// Release builds drop it.
void asserts(float* x, int rows, int cols) {
  assert(int64_t(rows) * cols <= INT_MAX && "too large");
  x[rows * cols] = 0;  // finds: narrow-offset low "only an assertion"
}

void assumes(float* x, int rows, int cols) {
  __builtin_assume(rows <= 32768 && cols <= 65535);
  fill<<<rows, 1>>>(x, cols);
}

void by_division(float* x, int rows, int cols) {
  if (cols > 0 && rows <= INT_MAX / cols) fill<<<rows, 1>>>(x, cols);
}

static bool fits(int64_t a, int64_t b) { return a * b <= std::numeric_limits<int>::max(); }
void through_a_predicate(float* x, int rows, int cols) {
  const bool small = fits(rows, cols);
  if (small) fill<<<rows, 1>>>(x, cols);
}

static int to_int(int64_t value) {
  if (value != int(value)) throw std::range_error("does not fit");
  return int(value);
}
void checked_narrowing(float* x, int64_t rows, int64_t cols) {
  to_int(rows * cols);
  fill<<<to_int(rows), 1>>>(x, to_int(cols));
}

void clamps(float* x, int64_t rows, int64_t cols) {
  fill<<<std::min<int64_t>(rows, 1024), 1>>>(x, std::clamp<int64_t>(cols, 1, 1 << 20));
}

void in_chunks(float* x, int64_t rows, int cols) {
  if (cols < 1) return;
  const int64_t most = INT_MAX / cols;
  for (int64_t done = 0; done < rows; done += most)
    fill<<<std::min(most, rows - done), 1>>>(x + done * cols, cols);
}

__global__ void __launch_bounds__(128) launch_bounds(float* x) { x[threadIdx.x * (1 << 25)] = 0; }

__global__ void quotient_and_remainder(float* x, int n, int cols) {
  const int i = blockIdx.x;
  if (i < n) x[i / cols * cols + i % cols] = 0;
}

__global__ void unguarded(float* x, int cols) {
  for (int col = 0; col < cols; ++col) x[int(blockIdx.x) * cols + col] = 0;  // finds: narrow-offset high
}
void no_guard(float* x, int rows, int cols) { unguarded<<<rows, 1>>>(x, cols); }
