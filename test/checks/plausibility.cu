// RUN: expect-findings %s
#include <cstdint>

__global__ void row_number(float* x, int heads, int cols) {
  const int row = blockIdx.x * heads + blockIdx.y;  // finds: late-widening low "buffers"
  x[int64_t(row) * cols + threadIdx.x] = 0;
}

__global__ void flat_position_with_a_stride(float* x, int64_t numel, int64_t stride) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;  // finds: late-widening medium
  if (i < numel) x[i * stride] = 0;
}

__global__ void nothing(float*) {}
void one_block_per_row(float* x, int planes, int rows) {
  nothing<<<planes * rows, 256>>>(x);  // finds: launch-size low "wraps"
}

__global__ void tile_under_a_narrow_bound(float* x, int queries) {
  const int start = blockIdx.x * 128;  // finds: narrow-offset low
  if (start < queries) x[start] = 0;
}

__global__ void clamped_row_of_a_tile(float* x, int rows, int stride) {
  const int last = rows - int(blockIdx.y) - 1;
  x[min(int(threadIdx.x), last) * stride] = 0;  // finds: narrow-offset medium
}

void gemm(int m, int n);
void unnamed_product(int batch, int length) {
  gemm(batch * length, 64);  // finds: narrow-offset medium
}

struct Tensor {
  int64_t stride(int axis) const;
  int64_t size(int axis) const;
};
void take(int q_stride);
void outer_stride(const Tensor& q) { take(q.stride(0)); }  // finds: truncated-size medium
void inner_stride(const Tensor& q) { take(q.stride(2)); }  // finds: truncated-size low

void multiply(int total, int width);
void outer_axes(const Tensor& x) {
  multiply(x.size(0) * x.size(1), x.size(2) % 8);  // finds: truncated-size low "buffers"
}
void all_axes(const Tensor& x) {
  multiply(x.size(0) * x.size(1) * x.size(2), 1);  // finds: truncated-size high
}

int lookup(int key);
__global__ void guessed_factor(float* x) {
  const int64_t at = blockIdx.x * lookup(threadIdx.x);  // finds: late-widening medium
  x[at] = 0;
}

int round_up(int value, int multiple) {
  return (value + multiple - 1) / multiple * multiple;  // finds: narrow-offset low
}

template <int kLog2>
__global__ void shift_by_a_constant(float* x) {
  if (int(threadIdx.x) < (1 << kLog2)) x[threadIdx.x] = 0;  // finds: narrow-offset low
}

void share_of_a_worker(float* x, int n, int rank, int workers) {
  if (workers > 0) x[n / workers * rank] = 0;  // finds: narrow-offset low "worker"
}

bool fits(int);
void search(float* x) {
  for (int waves = 1;; ++waves) {
    x[waves * 1024] = 0;  // finds: narrow-offset low
    if (fits(0)) break;
  }
}

__global__ void other(float*) {}
void norm_forward(float* x, int batch) {
  nothing<<<dim3(1, batch), 32>>>(x);  // finds: launch-size high
}
void norm_backward(float* x, int batch) {
  other<<<dim3(1, batch), 32>>>(x);  // finds: launch-size high
}

struct Pair {
  short halves[2];
};
__global__ void vector_view(Pair* x, int cols) {
  reinterpret_cast<float4*>(x)[int(blockIdx.x) * cols] = {};  // finds: narrow-offset medium "16 bytes each"
}

void stride_of_a_matrix(const Tensor& q) {
  if (q.size(1) > 0) take(q.stride(0));  // finds: truncated-size low
}
void stride_of_a_batch(const Tensor& q) {
  if (q.size(2) > 0) take(q.stride(0));  // finds: truncated-size medium
}

struct Listed {
  uint64_t shape[4];
};
void listed_dimension(const Listed& x) {
  const int num_rows = x.shape[0];  // finds: truncated-size low "typical bound"
  multiply(num_rows, 1);
}

void distance_in_a_buffer(char* x, const char* begin, const char* end) {
  const int used = end - begin;  // finds: truncated-size low "typical bound"
  x[used] = 0;
}

__global__ void written_by_other_threads(float* x, int hidden_size) {
  __shared__ char raw[128];
  x[reinterpret_cast<int*>(raw)[threadIdx.x] * hidden_size] = 0;  // finds: narrow-offset low "not followed"
}

void first_marked(const uint32_t* bits) {
  int at = 0;
  while (!(bits[at >> 5] & 1u << (at & 31))) ++at;  // finds: loop-counter low "bound of 1024"
}

__global__ void under_a_flag(float* x, const int* flags, int cols) {
  if (flags[blockIdx.y] & 16) x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}

void widened_on_the_host(float* x, int rows, int cols) {
  const size_t last = rows * cols;  // finds: late-widening high
  x[last] = 0;
}

template <class Params>
__global__ void cut_by_a_guess(float* x, Params params) {
  const int count = params.total * 2;  // finds: truncated-size low "not visible"
  x[count] = 0;
}
