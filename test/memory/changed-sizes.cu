// RUN: expect-findings --level=medium %s
// A bit-field holds only its own bits, and a tensor's sizes do not outlive `resize_`.
#include <torch/extension.h>

struct Packed {
  unsigned rows : 8;
  unsigned offset : 20;
};
static __global__ void few(float* x) { x[int(blockIdx.x) * 4096] = 0; }
void from_bits(float* x, Packed packed) { few<<<packed.rows, 1>>>(x); }
void into_bits(float* x, int64_t count) {
  Packed packed;
  packed.offset = count;  // finds: truncated-size high
  x[packed.offset] = 0;
}

static __global__ void many(float* x) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset high
void resized(torch::Tensor t, torch::Tensor model) {
  TORCH_CHECK(t.size(0) < 100);
  t.resize_as_(model);
  many<<<t.size(0), 1>>>(t.data_ptr<float>());
}
