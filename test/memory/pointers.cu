// RUN: expect-findings --level=medium %s
// Stores through pointers and references that may lead to several places, and writes by others.
#include <cstdint>
#include <cstdio>
#include <istream>
#include <utility>

__global__ void shared_or_global(float* x, int cols, bool cached) {
  extern __shared__ float tile[];
  const float* from = cached ? tile : x;
  x[0] = from[blockIdx.x * cols];  // finds: narrow-offset medium
}

__global__ void shared_either_way(float* x, int cols, bool odd) {
  __shared__ float front[64], back[64];
  const float* from = odd ? front : back;
  x[0] = from[blockIdx.x * cols];
}

__global__ void global_on_one_path(float* x, int cols, bool cached) {
  __shared__ float tile[64];
  float* to = x;
  if (cached) to = tile;
  to[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}

__global__ void swapped_in_a_loop(float* x, int steps, int cols) {
  __shared__ float tile[64];
  float *now = tile, *next = x;
  for (int i = 0; i < steps; ++i) {
    now[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
    std::swap(now, next);
  }
}

float* through_either_pointer(bool first, int size, int other) {
  int a = 1, b = 1;
  int* chosen = &b;
  if (first) chosen = &a;
  *chosen = size;
  return new float[b * other];  // finds: alloc-size medium
}

float* not_on_this_path(bool first, int size, int other) {
  int a = 1, b = 1;
  (first ? a : b) = size;
  return first ? new float[b * other] : nullptr;
}

float* conditional_lvalue(bool first, int size, int other) {
  int a = 1, b = 1;
  (first ? a : b) = size;
  return new float[a * other];  // finds: alloc-size medium
}

static int& pick(bool first, int& a, int& b) {
  if (first) return a;
  return b;
}

float* returned_reference(bool first, int size, int other) {
  int a = 1, b = 1;
  pick(first, a, b) = size;
  return new float[b * other];  // finds: alloc-size medium
}

struct Shape {
  int rows, cols;
};

float* struct_assigned_on_one_path(Shape given, bool empty) {
  Shape shape = given;
  const Shape none = {};
  if (empty) shape = none;
  return new float[shape.rows * shape.cols];  // finds: alloc-size high
}

float* swapped_values(int size, int other) {
  int a = 1, b = size;
  std::swap(a, b);
  delete[] new float[b * other];
  return new float[a * other];  // finds: alloc-size medium
}

void grow(Shape* shape);
void show(const Shape* shape);

float* test_no_longer_holds(Shape* shape) {
  if (shape->rows > 100 || shape->cols > 100) return nullptr;
  grow(shape);
  return new float[shape->rows * shape->cols];  // finds: alloc-size high
}

float* test_still_holds(Shape* shape) {
  if (shape->rows > 100 || shape->cols > 100) return nullptr;
  show(shape);
  return new float[shape->rows * shape->cols];
}

struct Option {
  const char* name;
  int* value;
};
void parse(const Option* options, int count);

float* behind_a_table() {
  int rows = 16, cols = 16;
  const Option options[] = {{"rows", &rows}, {"cols", &cols}};
  parse(options, 2);
  return new float[rows * cols];  // finds: alloc-size high
}

float* extracted(std::istream& in) {
  int rows = 0, cols = 0;
  in >> rows >> cols;
  return new float[rows * cols];  // finds: alloc-size high
}

float* scanned() {
  int rows = 1, cols = 1;
  scanf("%d %d", &rows, &cols);
  return new float[rows * cols];  // finds: alloc-size high
}

int gRows;
void configure();

float* global_after_a_call(int cols) {
  gRows = 1;
  configure();
  return new float[gRows * cols];  // finds: alloc-size high
}

__global__ void written_by_one_thread(float* x, const int* rows, int cols) {
  __shared__ int row;
  row = 0;
  __syncthreads();
  if (threadIdx.x == 0) row = rows[blockIdx.x];
  __syncthreads();
  if (threadIdx.x > 0) x[row * cols] = 0;  // finds: narrow-offset medium
}

static __global__ void tally(int* count) { *count += 1; }

float* counted_by_a_kernel(int* count, int blocks, int cols) {
  *count = 0;
  tally<<<blocks, 1>>>(count);
  return new float[*count * cols];  // finds: alloc-size medium
}

__global__ void through_a_union(float* x, int cols) {
  union {
    int wrote;
    unsigned read;
  } offset = {0};
  offset.wrote = int(blockIdx.x) * cols;  // finds: narrow-offset medium
  x[offset.read] = 0;
}

__global__ void address_as_integer(float* x, int pitch) {
  const int row = blockIdx.x;
  *reinterpret_cast<float*>(uintptr_t(x) + row * pitch) = 0;  // finds: late-widening medium
}

__global__ void wide_address_as_integer(float* x, int pitch) {
  *reinterpret_cast<float*>(uintptr_t(x) + uintptr_t(blockIdx.x) * pitch) = 0;
}

__global__ void address_in_assembly(float* x, int pitch) {
  const int row = blockIdx.x;
  const uint64_t address = uint64_t(x) + row * pitch;  // finds: late-widening medium
  asm volatile("st.global.f32 [%0], %1;" ::"l"(address), "f"(0.f));
}

__global__ void narrow_assembly(float* x, int cols) {
  int offset;
  asm("mad.lo.s32 %0, %1, %2, 1;" : "=r"(offset) : "r"(int(blockIdx.x)), "r"(cols));  // finds: narrow-offset medium
  x[offset] = 0;
}

__global__ void wide_assembly(float* x, int cols) {
  int64_t offset;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(offset) : "r"(int(blockIdx.x)), "r"(cols));
  x[offset] = 0;
}

float* scaled(int rows, int cols, float load) {
  const double cells = rows * cols * load;  // finds: alloc-size high
  return new float[size_t(cells)];
}

float* scaled_first(int rows, int cols, double load) { return new float[size_t(load * rows * cols)]; }
