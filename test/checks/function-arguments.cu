// A function that is a template argument is judged by the calls that the template makes.
// RUN: expect-findings %s

using Loader = void (*)(float*, int, int);

__device__ void load_tile(float* x, int row, int width) { x[row * width] = 0; }

template <int kWidth>
__device__ void load_fixed(float* x, int row, int) { x[row * kWidth] = 0; }

__device__ void load_by_address(float* x, int row, int width) { x[row * width] = 0; }

__device__ void load_row(float* x, int row, int width) {
  x[row * width] = 0;  // finds: narrow-offset medium
}

template <Loader load>
__device__ void in_tile(float* x) { load(x, threadIdx.x, 32); }

template <Loader load>
__device__ void passed_on(float* x) { in_tile<load>(x); }

template <Loader load>
__device__ void in_grid(float* x, int cols) { load(x, blockIdx.x, cols); }

// Nothing instantiates these, so Clang has substituted nothing.
template <typename T>
__global__ void tiles(float* x) {
  in_tile<load_tile>(x + sizeof(T));
  passed_on<load_fixed<sizeof(T) == 2 ? 64 : 32>>(x);
}

template <Loader load, typename T>
__device__ void typed(T* x) { load(x, threadIdx.x, 32); }

__device__ void load_typed(float* x, int row, int width) { x[row * width] = 0; }

template <typename T>
__global__ void typed_tiles(T* x) { typed<&load_typed, T>(x); }

__global__ void instantiated(float* x, int cols) {
  in_tile<&load_by_address>(x);
  in_grid<load_row>(x, cols);
}
