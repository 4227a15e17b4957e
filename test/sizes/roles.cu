// A size is ordinary unless its place, a guard or its words say that it grows.
// RUN: expect-findings --level=medium %s
#include <climits>
#include <cstdint>

// One plane of an image does not reach 2^31, but a batch of them does.
static __global__ void planes(float* x, int height, int width) {
  const int plane = height * width;
  x[int64_t(blockIdx.x) * plane + threadIdx.x] = 0;
  x[int(blockIdx.x) * plane] = 0;  // finds: narrow-offset high
}
void clear_planes(float* x, int batch, int height, int width) {
  planes<<<batch, 32>>>(x, height, width);
}

// Heads and the sides of a volume stay below the limit of grid.y; a batch does not.
static __global__ void per_head(float*) {}
static __global__ void per_slice(float*) {}
static __global__ void per_token(float*) {}
static __global__ void per_sample(float*) {}
void by_heads(float* x, int num_heads) { per_head<<<dim3(1, num_heads), 32>>>(x); }
void by_processors(float* x, int num_SMs) { per_head<<<dim3(1, num_SMs), 32>>>(x); }
void by_layers(float* x, int _n_layer) { per_head<<<dim3(1, _n_layer), 32>>>(x); }
void by_slices(float* x, int size[3]) { per_slice<<<dim3(1, size[1], size[2]), 32>>>(x); }
void by_tokens(float* x, int expert_num_tokens) {
  per_token<<<dim3(1, expert_num_tokens), 32>>>(x);  // finds: launch-size high
}
void by_batch(float* x, int batch) {
  per_sample<<<dim3(1, batch), 32>>>(x);  // finds: launch-size high
}

// The grid is no axis, so the count that sizes it still grows.
static __global__ void flat(char* x, int64_t n) {
  const int64_t step = blockDim.x * gridDim.x;  // finds: late-widening high
  for (int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += step) x[i] += 1;
}
void increment(char* x, int64_t n) { flat<<<(n + 255) / 256, 256>>>(x, n); }

// A guard at 2^32 shows that the author expects the product to get there.
static __global__ void taps(float* x, int count) {
  for (int t = 0; t < count; ++t) x[int(blockIdx.x) * count + t] = 0;  // finds: weak-guard medium
}
void clear_taps(float* x, int channels, int count) {
  if (channels > 0 && count > 0 && uint64_t(channels) * count <= UINT_MAX)
    taps<<<channels, 1>>>(x, count);
}

// A constant table bounds what is read from it.
constexpr int kWidths[] = {16, 32, 64};
static __global__ void tiles(float* x, int kind) { x[blockIdx.y * kWidths[kind] + kWidths[0]] = 0; }
void clear_tiles(float* x, int kind) { tiles<<<dim3(1, 65535), 1>>>(x, kind); }

// An offset that an inner loop steps has a closed form in the outer one.
static __global__ void stepped(float* x, int rows, int cols) {
  int row = 0;
  int at = threadIdx.x;  // finds: loop-counter high
  for (int i = 0; i < rows / 4; ++i)
    for (int j = 0; j < 4; ++j) {
      x[at] = row;
      at += cols;
    }
}
void number_rows(float* x, int rows, int cols) { stepped<<<1, 32>>>(x, rows, cols); }

// An axis that is counted from the end is no overflow that would make the rest unreachable.
struct Shape {
  int64_t sizes[8];
  uint64_t rank;
  int64_t at(int64_t axis) const { return sizes[axis < 0 ? rank + axis : axis]; }
};
void from_the_end(float* x, int rows, int cols, const Shape& shape) {
  if (shape.at(-1) > 0) x[rows * cols] = 0;  // finds: narrow-offset high
}

// The slices have 64-bit offsets, and one slice is a plane unless it holds a sequence.
void clear_slices(float* x, int count, int rows, int cols) {
  for (int i = 0; i < count; ++i) x[int64_t(i) * (rows * cols)] = 0;
}
void clear_sequences(float* x, int count, int seq_len, int cols) {
  for (int i = 0; i < count; ++i) x[int64_t(i) * (seq_len * cols)] = 0;  // finds: late-widening high
}
