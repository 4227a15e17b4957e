// Entry points for the CPU. Each touches one element in a row of 2^17, so that 2^32 are soon passed.
#include <cstdint>
#include <stdexcept>

// Reads from the wrong place, inside the buffer.
void gather_rows(float* out, const float* in, uint32_t rows, uint32_t pitch) {
  for (uint32_t row = 0; row < rows; ++row) out[row] = 2 * in[row * pitch];
}

// Writes before the buffer.
void scatter_rows(float* out, const float* in, int rows, int pitch) {
  for (volatile int row = 0; row < rows; row = row + 1) {
    const volatile int at = row * pitch;
    out[at] = in[row];
  }
}

// Each row needs the one before it.
void sum_rows(float* out, const float* in, uint32_t rows, uint32_t pitch) {
  float sum = 0;
  for (uint32_t row = 0; row < rows; ++row) out[row * pitch] = sum += in[row];
}

// The optimizer steps a pointer, and never computes the product.
void lucky_rows(float* out, const float* in, int rows, int pitch) {
  for (int row = 0; row < rows; ++row) out[row] = in[row * pitch];
}

// The analyzer does not see a guard that can be replaced at run time.
void (*require_fit)(int64_t elements) = [](int64_t elements) {
  if (elements > INT32_MAX) throw std::length_error("too many elements");
};

void guarded_rows(float* out, const float* in, uint32_t rows, uint32_t pitch) {
  require_fit(int64_t{rows} * pitch);
  for (uint32_t row = 0; row < rows; ++row) out[row] = in[row * pitch];
}

struct Matrix {
  float* data;
  uint32_t pitch;
};

void clear_rows(Matrix matrix, uint32_t rows) {
  for (uint32_t row = 0; row < rows; ++row) matrix.data[row * matrix.pitch] = 0;
}
