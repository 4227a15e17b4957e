// RUN: expect-findings --level=medium %s
// The standard containers hold what was put in them.
#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

void listed(float* x, int64_t n, int rows, int cols) {
  const std::vector<int64_t> strides = {rows * cols, cols};  // finds: late-widening high
  x[n * strides[0]] = 0;
}

void listed_wide(float* x, int64_t n, int height, int width) {
  const std::vector<int64_t> strides = {int64_t(height) * width, width};
  x[n * strides[0]] = 0;
}

float* pushed(int size, int other) {
  std::vector<int> dims;
  dims.push_back(1);
  dims.push_back(size);
  delete[] new float[dims.front() * other];
  return new float[dims.back() * other];  // finds: alloc-size medium
}

float* pushed_in_a_loop(const int* shape, int rank, int other) {
  std::vector<int> dims;
  for (int i = 0; i < rank; ++i) dims.push_back(shape[i]);
  return new float[dims[1] * other];  // finds: alloc-size medium
}

float* copies_are_independent(int size, int other) {
  std::vector<int> dims = {size, 1};
  std::vector<int> copy = dims;
  copy[0] = 1;
  delete[] new float[copy[0] * other];
  return new float[dims[0] * other];  // finds: alloc-size medium
}

float* filled(int count, int other) {
  const std::vector<int> ones(count, 1);
  return new float[ones[2] * other];
}

float* written_by_reference(int count, int size, int other) {
  std::vector<int> dims(count, 1);
  for (int& each : dims) each = size;
  return new float[dims[2] * other];  // finds: alloc-size medium
}

float* written_by_iterator(int size, int other) {
  std::vector<int> dims = {1, 1};
  auto second = dims.begin() + 1;
  *second = size;
  return new float[dims[1] * other];  // finds: alloc-size medium
}

float* written_by_an_algorithm(int size, int other) {
  std::array<int, 2> dims = {1, 1};
  std::fill(dims.begin(), dims.end(), size);
  return new float[dims[1] * other];  // finds: alloc-size medium
}

float* written_by_a_method(int size, int other) {
  std::array<int, 2> dims = {1, 1};
  dims.fill(size);
  return new float[dims[1] * other];  // finds: alloc-size medium
}

float* inserted(int size, int other) {
  std::vector<int> dims = {1, 1};
  dims.insert(dims.begin(), size);
  return new float[dims[0] * other];  // finds: alloc-size medium
}

float* array_binding(int size, int other) {
  const std::array<int, 2> dims = {1, size};
  const auto [one, large] = dims;
  delete[] new float[one * other];
  return new float[large * other];  // finds: alloc-size medium
}

static std::tuple<int, int> narrow_pair(int64_t row, int64_t cols) {
  return {row * cols, 0};  // finds: truncated-size medium
}

void cut_by_a_tuple(float* x, int64_t row, int64_t cols) { x[std::get<0>(narrow_pair(row, cols))] = 0; }

static std::tuple<int64_t, int64_t> wide_pair(int row, int col) { return {row, col}; }

void widened_by_a_tuple(float* x, int r, int c, int cols) {
  const auto [row, col] = wide_pair(r, c);
  x[row * cols + col] = 0;
}

void in_an_optional(float* x, int row, int cols) {
  std::optional<int> offset;
  if (row > 0) offset = row * cols;  // finds: narrow-offset medium
  if (offset) x[*offset] = 0;
}

void in_a_variant(float* x, int row, int cols) {
  const std::variant<float, int> offset = row * cols;  // finds: narrow-offset medium
  x[std::get<int>(offset)] = 0;
}

void in_a_function(float* x, int rows, int cols) {
  const std::function<int(int)> offset = [&](int row) { return row * cols; };  // finds: narrow-offset high
  for (int row = 0; row < rows; ++row) x[offset(row)] = 0;
}

void small_arguments_of_a_function(float* x) {
  const std::function<int(int, int)> offset = [](int row, int cols) { return row * cols; };
  x[offset(100, 100)] = 0;
}
