// RUN: expect-findings --level=medium %s
// Calls and jumps whose target or count is not written at the place.
#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

struct Layout {
  virtual int64_t at(int row) const = 0;
  virtual int rows() const { return 1; }
};
struct RowMajor : Layout {
  int cols;
  int64_t at(int row) const override { return row * cols; }  // finds: late-widening high
};

void any_override(float* x, const Layout& layout, int rows) {
  for (int row = 0; row < rows; ++row) x[layout.at(row)] = 0;
}

float* override_out_of_sight(const Layout& layout, int cols) {
  return new float[layout.rows() * cols];  // finds: alloc-size high
}

float* exact_class(int cols) {
  RowMajor layout;
  const Layout& base = layout;
  return new float[base.rows() * cols];
}

static __device__ void walk(float* x, int row, int rows, int cols) {
  if (row >= rows) return;
  x[row * cols] = 0;  // finds: narrow-offset medium
  walk(x, row + 1, rows, cols);
}
__global__ void recursion(float* x, int rows, int cols) { walk(x, 0, rows, cols); }

static __device__ void short_walk(float* x, int row, int rows, int cols) {
  if (row >= rows) return;
  x[row * cols] = 0;
  short_walk(x, row + 1, rows, cols);
}
__global__ void bounded_recursion(float* x) { short_walk(x, 0, 1000, 1000); }

void jumps_back(float* x, int rows, int cols) {
  int row = 0;
again:
  x[row * cols] = 0;  // finds: narrow-offset high
  if (++row < rows) goto again;
}

void jumps_back_under_a_guard(float* x, int rows, int cols) {
  if (int64_t(rows) * cols > INT32_MAX) return;
  int row = 0;
again:
  if (row >= rows) goto done;
  x[row * cols] = 0;
  ++row;
  goto again;
done:;
}

void case_in_a_block(float* x, int mode, int row, int cols) {
  switch (mode) {
    case 0: {
      break;
      case 1: x[row * cols] = 0;  // finds: narrow-offset medium
    }
  }
}

void guard_is_caught(float* x, int row, int cols) {
  try {
    if (row > 100 || cols > 100) throw std::length_error("large");
  } catch (...) {
  }
  x[row * cols] = 0;  // finds: narrow-offset medium
}

void counter_in_a_callback(float* x, const std::vector<float>& values, int cols) {
  int row = 0;
  std::for_each(values.begin(), values.end(), [&](float value) {
    x[row * cols] = value;  // finds: narrow-offset medium
    ++row;
  });
}

float* captured_by_copy(int rows, int cols) {
  const auto make = [=] { return new float[rows * cols]; };  // finds: alloc-size high
  rows = 1;
  return make();
}

static __global__ void first(float* x, int cols) { x[blockIdx.x * cols] = 0; }
static __global__ void second(float* x, int cols) {
  x[blockIdx.x * cols] = 1;  // finds: weak-guard high
}

void table_of_kernels(float* x, int which, int rows, int cols) {
  void (*kernels[])(float*, int) = {first, second};
  if (which > 1) return;
  if (which == 0 && int64_t(rows) * cols > INT32_MAX) return;
  kernels[which]<<<rows, 1>>>(x, cols);
}

static __global__ void node(float* x, int cols) {
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset high
}
static __global__ void small_node(float* x, int cols) { x[blockIdx.x * cols] = 0; }

static void add_node(cudaGraph_t graph, void* kernel, float* x, int rows, int cols) {
  void* arguments[] = {&x, &cols};
  cudaKernelNodeParams settings = {};
  settings.func = kernel;
  settings.gridDim = dim3(rows);
  settings.blockDim = dim3(1);
  settings.kernelParams = arguments;
  cudaGraphNode_t added;
  cudaGraphAddKernelNode(&added, graph, nullptr, 0, &settings);
}

void graph_nodes(cudaGraph_t graph, float* x, int rows, int cols) {
  add_node(graph, (void*)node, x, rows, cols);
  add_node(graph, (void*)small_node, x, 100, 100);
}

// A callee's declaration tells whether it takes sizes, and its name does not.
void log_softmax(float* x, int64_t count);
void report(const char* format, ...);

void sizes_and_messages(float* x, int rows, int cols) {
  report("%d cells", rows * cols);
  log_softmax(x, rows * cols);  // finds: late-widening medium
}
