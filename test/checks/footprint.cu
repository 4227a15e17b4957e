// RUN: expect-findings %s
// RUN: mkdir %t && cd %t && sed 's/\bbatch\b/frames/; s/\bnum_heads\b/views/' %s > renamed.cu
// RUN: exits 1 widthlint check renamed.cu | grep "'frames \* views"
// RUN: echo 'outer-axes: [frames, views]' > .widthlint.yaml
// RUN: exits 1 widthlint check renamed.cu | not grep "'frames \* views"
#include <cstdint>

// 2^31 vectors are 32 GiB: two such buffers fit, and three do not.
__global__ void copy(const float4* x, float4* y, int width) {
  const int at = int(blockIdx.x) * width;  // finds: narrow-offset medium
  y[at] = x[at];
}
__global__ void add(const float4* a, const float4* b, float4* sum, int width) {
  const int at = int(blockIdx.x) * width;  // finds: narrow-offset low "buffers would take"
  sum[at].x = a[at].x + b[at].x;
}

// The statistics have one entry for each row of a far larger tensor.
__global__ void row_sums(const float* x, float* sums, int planes, int width) {
  float sum = 0;
  for (int j = 0; j < width; ++j) sum += x[int64_t(blockIdx.x) * planes * width + j];
  sums[int(blockIdx.x) * planes] = sum;  // finds: narrow-offset low "buffers would take"
}

// Nothing says that the slices are samples of a batch.
__global__ void batch_stride(float* x, int rows, int width) {
  const int stride = rows * width;  // finds: late-widening low "one plane"
  x[int64_t(blockIdx.x) * stride] = 0;
}

// Nor do threads that a test may mask off.
__global__ void column(float* x, int64_t rows, int step) {
  const int64_t row = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (row < rows) x[row * step] = 0;
}
void clear_column(float* x, int64_t rows, int64_t stride) {
  column<<<256, 256>>>(x, rows, stride);  // finds: truncated-size medium
}

// One scale for each 32 weights, against two weights in each byte.
__global__ void scales(const short* scale, const short* weights, float* out, int m, int k) {
  for (int i = 0; i < k; ++i) {
    const short factor = scale[i / 32 * m];  // finds: narrow-offset low "buffers"
    out[0] += factor * weights[int64_t(i) * m];
  }
}
__global__ void nibbles(const char* packed, float* out, int m, int k) {
  for (int i = 0; i < k; ++i) out[0] += packed[i / 2 * m];  // finds: narrow-offset medium
}

void quantize(const float* x, char* blocks, int64_t count) {
  const int groups = count / 32;  // finds: truncated-size low
  for (int i = 0; i < groups; ++i) blocks[i] = x[int64_t(i) * 32];
}

// Outer axes count rows, unless two of them are lengths.
__global__ void outer(float* sums, int batch, int num_heads, int seq_len) {
  sums[batch * num_heads * seq_len] = 0;  // finds: narrow-offset low "buffers"
}
__global__ void scores(float* x, int heads, int seq_len) {
  x[heads * seq_len * seq_len] = 0;  // finds: narrow-offset medium
}
