// Each branch of an `#if` is read under a build that has it.
// RUN: expect-findings %s
// RUN: exits 1 widthlint check --format json %s | findings | grep 'complete, 13 of 13 kernels'

#include <cstdint>

__global__ void architectures(float* x, int cols) {
  int row = blockIdx.x;
#if __CUDA_ARCH__ >= 1000
  x[row * cols] = 0;  // finds: narrow-offset medium
#elif __CUDA_ARCH__ >= 800
  x[(int64_t)row * cols] = 0;
#elif __CUDA_ARCH__ >= 700
  x[(int64_t)row * cols + 1] = 0;
#endif
}

__global__ void oldArchitecture(float* x, int row, int cols) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  x[(int64_t)row * cols] = 0;
#else
  x[row * cols] = 0;  // finds: narrow-offset medium
#endif
}

__host__ __device__ void hostSide(float* x, int row, int cols) {
#ifdef __CUDA_ARCH__
  x[(int64_t)row * cols] = 0;
#else
  x[row * cols] = 0;  // finds: narrow-offset medium
#endif
}

#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1104
__global__ void compiler(float* x, int row, int cols) {
  x[row * cols] = 0;  // finds: narrow-offset medium
}
#endif

#define RUNTIME_AT_LEAST(major) (CUDART_VERSION >= (major) * 1000)
#if RUNTIME_AT_LEAST(20)
__global__ void futureRuntime(float* x, int row, int cols) {
  x[row * cols] = 0;  // finds: narrow-offset medium
}
#endif

#if __has_include(<absent/library.h>)
__global__ void optionalHeader(float* x, int row, int cols) {
  x[row * cols] = 0;  // finds: narrow-offset medium
}
#endif

#if defined(VENDOR_B) && GENERATION == 3
#define HAS_MATRIX_UNIT
#endif
__global__ void derivedSwitch(float* x, int row, int cols) {
#ifdef HAS_MATRIX_UNIT
  x[row * cols] = 0;  // finds: narrow-offset medium
#endif
}

#ifdef SMALL_INDICES
using index_t = int;
#else
using index_t = int64_t;
#endif
__global__ void narrowType(float* x, index_t row, index_t cols) {
  x[row * cols] = 0;  // finds: narrow-offset medium
}

#ifdef _WIN32
__global__ void twoHeads(float* x, int row, int cols) {
#else
__global__ void twoHeads(float* x, int64_t row, int cols) {
#endif
  x[row * cols] = 0;  // finds: narrow-offset medium
}

// The guard of one switch must not vouch for the code of another.
__global__ void separateSwitches(float* x, int row, int cols) {
#ifdef CHECKED
  if (row < 0 || row > 100 || cols > 100) return;
#endif
#ifdef EXTRA
  x[row * cols] = 0;  // finds: narrow-offset medium
#endif
}

__global__ void debugGuard(float* x, int row, int cols) {
#ifndef NDEBUG
  if (row < 0 || row > 100 || cols < 0 || cols > 100) return;
#endif
  x[row * cols] = 0;  // finds: narrow-offset medium
}

// No build has the narrow product without the guard.
__global__ void sameSwitch(float* x, int row, int cols) {
#if defined(TINY)
  if (row < 0 || row > 100 || cols < 0 || cols > 100) return;
#endif
#ifndef TINY
  x[(int64_t)row * cols] = 0;
#else
  x[row * cols] = 0;
#endif
}

#define ALWAYS_WIDE 1
__global__ void inNoBuild(float* x, int row, int cols) {
#if 0
  x[row * cols] = 0;
#elif !ALWAYS_WIDE
  x[row * cols] = 1;
#elif __SIZEOF_POINTER__ == 4
  x[row * cols] = 2;
#elif defined(REFUSED)
#error "not supported"
  x[row * cols] = 3;
#endif
}

__global__ void launched(float* x, int row, int cols) { x[row * cols] = 0; }
void spacedLaunches(float* x) {
  launched << <1, 32 >> > (x, 3, 4);
  launched< < <dim3(2), 32> > >(x, 5, 6);
}
