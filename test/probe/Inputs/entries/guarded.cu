// Each launcher is safe, by a guard that the analyzer cannot see: it is installed at run time.
#include <cuda_runtime.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

struct Hooks {
  void (*require)(int64_t elements);
  void (*insist)(int64_t elements);
  cudaError_t (*check)(int rows, int cols);
  bool (*takesOver)(float* out, const float* in, int rows, int cols);
  bool (*splits)(float* out, const float* in, int rows, int cols);
};
extern Hooks hooks;

__global__ void add_one(float* out, const float* in, int cols) {
  const int row = blockIdx.x;
  for (int col = threadIdx.x; col < cols; col += 256) out[row * cols + col] = in[row * cols + col] + 1;
}
void throws(float* out, const float* in, int rows, int cols) {
  hooks.require(int64_t{rows} * cols);
  add_one<<<rows, 256>>>(out, in, cols);
}

__global__ void add_two(float* out, const float* in, int cols) {
  const int row = blockIdx.x;
  for (int col = threadIdx.x; col < cols; col += 256) out[row * cols + col] = in[row * cols + col] + 2;
}
cudaError_t returns_error(float* out, const float* in, int rows, int cols, cudaStream_t stream) {
  if (const cudaError_t error = hooks.check(rows, cols)) return error;
  add_two<<<rows, 256, 0, stream>>>(out, in, cols);
  return cudaGetLastError();
}

__global__ void add_three(float* out, const float* in, int cols) {
  const int row = blockIdx.x;
  for (int col = threadIdx.x; col < cols; col += 256) out[row * cols + col] = in[row * cols + col] + 3;
}
void aborts(float* out, const float* in, int rows, int cols) {
  hooks.insist(int64_t{rows} * cols);
  add_three<<<rows, 256>>>(out, in, cols);
}

template <typename Index>
__global__ void add_four(float* out, const float* in, Index cols) {
  const Index row = blockIdx.x;
  for (Index col = threadIdx.x; col < cols; col += 256) out[row * cols + col] = in[row * cols + col] + 4;
}
void dispatches(float* out, const float* in, int rows, int cols) {
  if (!hooks.takesOver(out, in, rows, cols)) add_four<int><<<rows, 256>>>(out, in, cols);
}

__global__ void add_five(float* out, const float* in, int cols) {
  const int row = blockIdx.x;
  for (int col = threadIdx.x; col < cols; col += 256) out[row * cols + col] = in[row * cols + col] + 5;
}
void splits(float* out, const float* in, int rows, int cols) {
  if (!hooks.splits(out, in, rows, cols)) add_five<<<rows, 256>>>(out, in, cols);
}

static bool tooLarge(int rows, int cols) { return int64_t{rows} * cols > INT32_MAX; }

Hooks hooks{
    [](int64_t elements) {
      if (elements > INT32_MAX) throw std::length_error("too many elements");
    },
    [](int64_t elements) {
      if (elements > INT32_MAX) std::abort();
    },
    [](int rows, int cols) { return tooLarge(rows, cols) ? cudaErrorNotSupported : cudaSuccess; },
    [](float* out, const float* in, int rows, int cols) {
      if (tooLarge(rows, cols)) add_four<int64_t><<<rows, 256>>>(out, in, cols);
      return tooLarge(rows, cols);
    },
    [](float* out, const float* in, int rows, int cols) {
      if (!tooLarge(rows, cols)) return false;
      const int64_t half = int64_t{rows / 2} * cols;
      splits(out, in, rows / 2, cols);
      splits(out + half, in + half, rows - rows / 2, cols);
      return true;
    }};
