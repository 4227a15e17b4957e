// RUN: expect-findings --level=medium %s
// Ordinary ways to test a size, each beside one that tests too little.
#include <climits>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

float* builtin(int rows, int cols) {
  int count;
  if (__builtin_mul_overflow(rows, cols, &count)) return nullptr;
  delete[] new float[count];
  return new float[rows * cols];
}

float* builtin_on_the_sum(int rows, int cols) {
  int sum;
  if (__builtin_add_overflow(rows, cols, &sum)) return nullptr;
  return new float[rows * cols];  // finds: weak-guard high
}

float* in_range(int rows, int cols) {
  return std::in_range<int>(int64_t(rows) * cols) ? new float[rows * cols] : nullptr;
}

float* compared(int rows, int cols) {
  return std::cmp_greater(int64_t(rows) * cols, INT_MAX) ? nullptr : new float[rows * cols];
}

constexpr double kMostCells = 2e9;

float* real_limit(int rows, int cols) {
  const double cells = double(rows) * cols;
  return cells > kMostCells ? nullptr : new float[rows * cols];
}

float* real_limit_too_large(int rows, int cols) {
  if (double(rows) * cols > 1e10) return nullptr;
  return new float[rows * cols];  // finds: alloc-size high
}

__global__ void traps(float* x, int row, int cols) {
  if (int64_t(row) * cols > INT_MAX) asm volatile("trap;");
  x[row * cols] = 0;
}

float* each_of_a_list(int rows, int cols) {
  for (int size : {rows, cols})
    if (size > 32768) return nullptr;
  return new float[rows * cols];
}

float* each_of_an_array(const int* shape) {
  for (int axis = 0; axis < 3; ++axis)
    if (shape[axis] > 1024) throw std::length_error("large");
  return new float[shape[0] * shape[1] * shape[2]];
}

float* all_but_the_last(const int* shape) {
  for (int axis = 0; axis < 2; ++axis)
    if (shape[axis] > 1024) throw std::length_error("large");
  return new float[shape[0] * shape[1] * shape[2]];  // finds: alloc-size medium
}

class Matrix {
 public:
  Matrix(int rows, int cols) : rows_(rows), cols_(cols) {
    if (int64_t(rows) * cols > INT_MAX) throw std::length_error("large");
  }
  float* make() const { return new float[rows_ * cols_]; }

 private:
  int rows_, cols_;
};

class Growing {
 public:
  Growing(int rows, int cols) : rows_(rows), cols_(cols) {
    if (int64_t(rows) * cols > INT_MAX) throw std::length_error("large");
  }
  void set_rows(int rows) { rows_ = rows; }
  float* make() const { return new float[rows_ * cols_]; }  // finds: alloc-size high

 private:
  int rows_, cols_;
};

static const char* complaint(int rows, int cols) {
  return int64_t(rows) * cols > INT_MAX ? "too large" : nullptr;
}

float* error_text(int rows, int cols) {
  return complaint(rows, cols) != nullptr ? nullptr : new float[rows * cols];
}

static std::string message(int rows, int cols) {
  if (int64_t(rows) * cols > INT_MAX) return "too large";
  return {};
}

float* error_string(int rows, int cols) {
  return message(rows, cols).empty() ? new float[rows * cols] : nullptr;
}

static std::optional<int> cells(int rows, int cols) {
  if (int64_t(rows) * cols > INT_MAX) return std::nullopt;
  return rows * cols;
}

float* optional_count(int rows, int cols) {
  return cells(rows, cols).has_value() ? new float[rows * cols] : nullptr;
}

static std::pair<bool, int64_t> checked(int rows, int cols) {
  const int64_t count = int64_t(rows) * cols;
  return {count <= INT_MAX, count};
}

float* flag_in_a_pair(int rows, int cols) {
  const auto [fits, count] = checked(rows, cols);
  return fits ? new float[rows * cols] : nullptr;
}

template <class Index>
static __global__ void fill(float* x, int cols) {
  const Index row = blockIdx.x;
  x[row * cols] = 0;
}

void index_type_in_a_variant(float* x, int rows, int cols) {
  std::variant<int, int64_t> index;
  if (int64_t(rows) * cols > INT_MAX) index = int64_t{};
  std::visit([&](auto tag) { fill<decltype(tag)><<<rows, 1>>>(x, cols); }, index);
}
