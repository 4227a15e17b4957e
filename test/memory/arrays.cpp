// RUN: expect-findings --level=medium %s
// A read sees each store whose index may be its own, and no other.
#include <algorithm>
#include <cstdint>
#include <cstring>

float* filled_in_a_loop(const int* shape, int rank) {
  int dims[4] = {1, 1, 1, 1};
  for (int i = 0; i < rank; ++i) dims[i] = shape[i];
  return new float[dims[0] * dims[1] * dims[2]];  // finds: alloc-size medium
}

float* filled_with_small_values(const int* shape, int rank) {
  int dims[4] = {1, 1, 1, 1};
  for (int i = 0; i < rank; ++i) dims[i] = std::min(shape[i], 1000);
  return new float[dims[0] * dims[1] * dims[2]];
}

float* loop_starts_past_the_elements(const int* shape, int rank) {
  int dims[8] = {1, 1, 1};
  for (int i = 3; i < rank; ++i) dims[i] = shape[i];
  return new float[dims[0] * dims[1] * dims[2]];
}

// A test of one element says nothing of another from the same statement.
float* one_element_is_tested(const int* shape, int rank) {
  int dims[4] = {};
  for (int i = 0; i < rank; ++i) dims[i] = shape[i];
  if (dims[0] > 100) return nullptr;
  return new float[dims[1] * dims[2] * dims[3]];  // finds: alloc-size medium
}

float* both_elements_are_tested(const int* shape, int rank) {
  int dims[4] = {};
  for (int i = 0; i < rank; ++i) dims[i] = shape[i];
  if (dims[0] > 30000 || dims[1] > 30000) return nullptr;
  return new float[dims[0] * dims[1]];
}

float* one_store_at_any_index(int axis, int size, int other) {
  int dims[2] = {1, 1};
  dims[axis] = size;
  return new float[dims[1] * other];  // finds: alloc-size medium
}

float* constant_store_hides_it(int axis, int size, int other) {
  int dims[2] = {1, 1};
  dims[axis] = size;
  dims[1] = 1;
  return new float[dims[1] * other];
}

float* two_dimensions(int a, int b, int size, int other) {
  int table[4][4] = {};
  table[a][b] = size;
  return new float[table[1][2] * other];  // finds: alloc-size medium
}

float* another_column(int a, int size, int other) {
  int table[4][4] = {};
  table[a][1] = size;
  return new float[table[1][2] * other];
}

struct Axis {
  int size, step;
};

float* array_of_structs(const int* shape, int rank, int other) {
  Axis axes[4] = {};
  for (int i = 0; i < rank; ++i) axes[i].size = shape[i];
  const Axis second = axes[1];
  return new float[second.size * other];  // finds: alloc-size medium
}

float* another_field(const int* shape, int rank, int other) {
  Axis axes[4] = {};
  for (int i = 0; i < rank; ++i) axes[i].size = shape[i];
  return new float[axes[1].step * other];
}

// The store comes later in the body, and earlier in time.
void read_before_the_store(float* x, const int* rows, int count, int cols) {
  int last[2] = {0, 0};
  for (int i = 0; i < count; ++i) {
    x[last[0] * cols] = 0;  // finds: narrow-offset medium
    last[i % 2] = rows[i];
  }
}

void variable_read_before_the_store(float* x, const int* rows, int count, int cols) {
  int last[2] = {};
  for (int i = 0; i < count; ++i) {
    x[last[i % 2] * cols] = 0;  // finds: narrow-offset medium
    last[1] = rows[i];
  }
}

void never_stored(float* x, int count, int cols) {
  int last[2] = {0, 1};
  for (int i = 0; i < count; ++i) x[last[i % 2] * cols] = 0;
}

void strides_from_a_shape(float* x, int batch, int rows, int cols, int64_t n) {
  const int shape[3] = {batch, rows, cols};
  int strides[3];
  strides[2] = 1;
  for (int d = 1; d >= 0; --d) strides[d] = strides[d + 1] * shape[d + 1];  // finds: late-widening high
  x[n * strides[0]] = 0;
}

void wide_strides(float* x, int batch, int rows, int cols, int64_t n) {
  const int shape[3] = {batch, rows, cols};
  int64_t strides[3];
  strides[2] = 1;
  for (int d = 1; d >= 0; --d) strides[d] = strides[d + 1] * shape[d + 1];
  x[n * strides[0]] = 0;
}

float* copied(const int* shape) {
  int dims[2] = {1, 1};
  std::copy(shape, shape + 2, dims);
  return new float[dims[0] * dims[1]];  // finds: alloc-size medium
}

float* copied_bytes(const int* shape, int rank) {
  int dims[4] = {1, 1, 1, 1};
  std::memcpy(dims, shape, rank * sizeof(int));
  return new float[dims[0] * dims[1]];  // finds: alloc-size medium
}

float* copied_constants() {
  const int shape[2] = {100, 100};
  int dims[2];
  std::memcpy(dims, shape, sizeof(shape));
  return new float[dims[0] * dims[1]];
}

float* early_element_of_many(int size, int other) {
  int table[40] = {size, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return new float[table[0] * other];  // finds: alloc-size medium
}

void rows_as_one_buffer(float (*x)[128], int row, int cols) {
  x[0][row * cols] = 0;  // finds: narrow-offset medium
}

void inside_one_row(float (*x)[128], int row, int a, int b) { x[row][a * b] = 0; }

void offsets_in_a_table(int64_t* offsets, int rows, int cols) {
  for (int row = 0; row < rows; ++row) offsets[row] = row * cols;  // finds: late-widening medium
}

void wide_offsets_in_a_table(int64_t* offsets, int rows, int cols) {
  for (int row = 0; row < rows; ++row) offsets[row] = int64_t(row) * cols;
}
