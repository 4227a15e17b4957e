// Each launch needs a value that is otherwise assumed not to occur, and that its own test expects.
// RUN: expect-findings %s --level=medium
#include <ATen/ATen.h>

#include <cstdint>

struct Options {
  int window;
};

__global__ void below_zero(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_below_zero(float* x, int rows, int cols, int axis) {
  if (cols > 4096) return;
  if (axis >= 0) return;
  below_zero<<<rows, 256>>>(x, cols);
}

__global__ void minus_one(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_minus_one(float* x, int rows, int cols, Options options) {
  if (cols > 4096) return;
  if (options.window != -1) return;
  minus_one<<<rows, 256>>>(x, cols);
}

__global__ void loaded(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_loaded(float* x, int rows, int cols, const int* labels) {
  if (cols > 4096) return;
  if (labels[0] != -100) return;
  loaded<<<rows, 256>>>(x, cols);
}

__global__ void by_case(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_by_case(float* x, int rows, int cols, int mode) {
  if (cols > 4096) return;
  switch (mode) {
    case -1: break;
    default: return;
  }
  by_case<<<rows, 256>>>(x, cols);
}

__global__ void either(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_either(float* x, int rows, int cols, Options options, bool left, int window) {
  if (cols > 4096) return;
  if ((left ? window : options.window) > -1) return;
  either<<<rows, 256>>>(x, cols);
}

__global__ void no_position(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_no_position(float* x, int rows, int cols, size_t position) {
  if (cols > 4096) return;
  if (position != SIZE_MAX) return;
  no_position<<<rows, 256>>>(x, cols);
}

__global__ void no_bias(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_no_bias(float* x, int rows, int cols, at::Tensor bias) {
  if (cols > 4096) return;
  if (bias.size(0) != 0) return;
  no_bias<<<rows, 256>>>(x, cols);
}

__global__ void hashed(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_hashed(float* x, int rows, int cols, int) {
  if (cols > 4096) return;
  if ((rows * 0x9E3779B97F4A7C15ull) >> 60 == 15) return;
  hashed<<<rows, 256>>>(x, cols);
}

__global__ void counts_down(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_counts_down(float* x, int rows, int cols, size_t passes) {
  if (cols > 4096) return;
  for (size_t pass = passes; pass > 0; --pass)
    counts_down<<<rows, 256>>>(x, cols);
}

__global__ void smaller(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_smaller(float* x, int rows, int cols, int a, int b) {
  if (cols > 4096) return;
  if (min(a, b) >= 0) return;
  smaller<<<rows, 256>>>(x, cols);
}

__global__ void plus_one(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_plus_one(float* x, int rows, int cols, int last) {
  if (cols > 4096) return;
  if (last + 1) return;
  plus_one<<<rows, 256>>>(x, cols);
}

__global__ void all_bits(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_all_bits(float* x, int rows, int cols, int id) {
  if (cols > 4096) return;
  if (static_cast<uint32_t>(id) != UINT32_MAX) return;
  all_bits<<<rows, 256>>>(x, cols);
}

__global__ void shifted_sign(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_shifted_sign(float* x, int rows, int cols, int axis) {
  if (cols > 4096) return;
  if (!(axis >> 31)) return;
  shifted_sign<<<rows, 256>>>(x, cols);
}

__global__ void masked_sign(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_masked_sign(float* x, int rows, int cols, int axis) {
  if (cols > 4096) return;
  if (!(axis & 0x80000000)) return;
  masked_sign<<<rows, 256>>>(x, cols);
}

__global__ void wide_sign(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_wide_sign(float* x, int rows, int cols, int64_t axis) {
  if (cols > 4096) return;
  if (axis >> 63 == 0) return;
  wide_sign<<<rows, 256>>>(x, cols);
}

__global__ void negated(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_negated(float* x, int rows, int cols, int axis) {
  if (cols > 4096) return;
  if (-axis <= 0) return;
  negated<<<rows, 256>>>(x, cols);
}

__global__ void subtracted(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_subtracted(float* x, int rows, int cols, int pad) {
  if (cols > 4096) return;
  if (1 - pad != 3) return;
  subtracted<<<rows, 256>>>(x, cols);
}

__global__ void divided(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_divided(float* x, int rows, int cols, int pad) {
  if (cols > 4096) return;
  if (pad / 4 >= 0) return;
  divided<<<rows, 256>>>(x, cols);
}

__global__ void doubled(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_doubled(float* x, int rows, int cols, int pad) {
  if (cols > 4096) return;
  if (2 * pad != -6) return;
  doubled<<<rows, 256>>>(x, cols);
}

__global__ void no_last_row(float* x, int cols) {
  x[int(blockIdx.x) * cols + int(threadIdx.x)] = 0;  // finds: narrow-offset high
}

void run_no_last_row(float* x, int rows, int cols, at::Tensor bias) {
  if (cols > 4096) return;
  if (bias.size(0) - 1 >= 0) return;
  no_last_row<<<rows, 256>>>(x, cols);
}

// Only the tested value is let in, and not every negative one.
void padded(float* x, int pad) {
  if (pad > 16) return;
  x[(16 - pad) * 65536] = pad < 0;
}

// A test against the limit of a type is no sign of negative values.
void checked(float* x, int64_t pad) {
  if (pad < INT32_MIN || pad > 16) return;
  x[(16 - int(pad)) * 65536] = 0;
}
