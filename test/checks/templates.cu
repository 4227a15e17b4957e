// RUN: expect-findings %s
#include <climits>
#include <cstdint>

template <typename T>
__global__ void never_instantiated(T* x, int cols) {
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}

template <typename T, int kTile>
__global__ void unknown_tile_size(T* x) {
  x[blockIdx.x * kTile] = 0;  // finds: narrow-offset medium
}

template <typename Index>
__global__ void index_type_is_open(float* x, Index cols) {
  x[Index(blockIdx.x) * cols] = 0;  // finds: narrow-offset low "leaves open"
}

template <typename Index>
__global__ void open_type_is_widened(float* x, Index cols) {
  x[int64_t(blockIdx.x) * cols] = 0;
}

struct Arguments {
  float* x;
  int stride;
};
void run(Arguments);
template <typename T>
void braced_temporary(T tensor, int64_t stride) {
  const int cut = stride;  // finds: truncated-size medium
  run(Arguments{tensor.data, cut});
}

template <typename Params>
__global__ void fields_are_open(Params p) {
  p.x[int64_t(blockIdx.x) * p.stride] = 0;
}

template <typename T>
__global__ void three_instantiations(T* x, int cols) {
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}
template __global__ void three_instantiations(char*, int);
template __global__ void three_instantiations(float*, int);
template __global__ void three_instantiations(double*, int);

template <typename Index>
__global__ void dispatched(float* x, Index cols) {
  x[Index(blockIdx.x) * cols] = 0;
}
void by_size(float* x, int rows, int64_t cols) {
  if (rows * cols <= INT_MAX)
    dispatched<int><<<rows, 1>>>(x, cols);
  else
    dispatched<int64_t><<<rows, 1>>>(x, cols);
}

template <typename T, typename Index = int>
struct View {
  T* data;
  Index pitch;
  __device__ T& at(Index row) const { return data[row * pitch]; }  // finds: narrow-offset medium
};
__global__ void default_index(View<float> view) { view.at(blockIdx.x) = 0; }

__global__ void device_pass_only(float* x, int cols) {
#if __CUDA_ARCH__ >= 700
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
#endif
}

__global__ void overloaded(float* x, int cols) { x[blockIdx.x * cols] = 0; }
__global__ void overloaded(double* x, int cols) { x[blockIdx.x * cols] = 0; }
template <typename T>
void launches_each_overload(T* x) {
  overloaded<<<64, 1>>>(x, 128);
}
template void launches_each_overload(float*);
template void launches_each_overload(double*);
