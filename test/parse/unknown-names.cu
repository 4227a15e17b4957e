// Statements around names from a missing header survive, and the file says what it lacks.
// RUN: exits 1 widthlint check %s --format json > %t
// RUN: findings < %t | FileCheck %s --implicit-check-not=width-
// CHECK: partial, 9 of 9 kernels: {{[^;]*}}ABSENT_TILE{{[^;]*}}; supply absent/library.h with -p

#include <absent/library.h>

using namespace absent;
namespace tiles = absent::tiles;
using absent::Element;

__global__ void unknownTypes(const Element* in, absent::Vector<float, 4>* out, int cols) {
  tiles::Fragment<Element, 16> fragment(in);
  // CHECK: :[[@LINE+1]] width-narrow-offset
  out[blockIdx.x * cols] = fragment.get<0>();
}

__global__ void unknownCall(float* x, int cols) {
  // CHECK: :[[@LINE+1]] width-narrow-offset
  absent::store<Mode::Streaming>(x + blockIdx.x * cols, make_zero<float>(), ABSENT_FLAG);
}

ABSENT_HOST_DEVICE ABSENT_INLINE int offset(int row, int cols) ABSENT_NOEXCEPT {
  // CHECK: :[[@LINE+1]] width-narrow-offset
  return row * cols;
}

ABSENT_KERNEL unknownSpecifiers(float* ABSENT_RESTRICT x, int row, int cols) {
  ABSENT_UNROLL
  for (int i = 0; i < 4; ++i) x[offset(row, cols)] = 0;
}

ABSENT_REGISTER(unknownSpecifiers, float, int)

__global__ void unknownStatements(float* x, int row, int cols) {
  ABSENT_TRACE(float, "entered")
  ABSENT_FOR_EACH(lane) {
    // CHECK: :[[@LINE+1]] width-narrow-offset
    ABSENT_SWITCH(kind, T, x[row * cols] = T(0););
  }
}

struct Parameters : absent::Base {
  absent::Layout layout;
  Element* data;
  int rows, cols;
};

__global__ void unknownFields(Parameters p) {
  // CHECK: :[[@LINE+1]] width-narrow-offset
  p.data[p.rows * p.cols] = p.layout.fill();
}

__global__ void unknownConstant(float* x, int row, int cols) {
  __shared__ float tile[ABSENT_TILE * ABSENT_TILE];
  // CHECK: :[[@LINE+1]] width-narrow-offset
  x[row * cols * ABSENT_TILE] = tile[threadIdx.x];
}

// Here `scale` is no local, so only the compiler's error shows that it is unknown.
struct Other {
  float scale;
};
struct Derived : Other {};
template <class T>
struct Scaler : Parameters {
  __device__ void apply(float* x, int row, int cols) {
    // CHECK: :[[@LINE+1]] width-narrow-offset
    x[row * cols] *= scale;
  }
};
__global__ void learnedFromErrors(float* x, int row, int cols) {
  Scaler<float>().apply(x, row, cols);
}

template <>
struct Traits<float> {};
template <class... T>
constexpr bool kAllPacked = (absent::Packed<T>::value && ...);

__global__ void unknownTemplates(float* x, int row, int cols) {
  using Packed = typename Traits<double>::type;
  // CHECK: :[[@LINE+1]] width-narrow-offset
  x[row * cols] = static_cast<Packed>(kAllPacked<float, int>);
}

__global__ void wideAlready(Element* x, long row, int cols) { x[row * cols] = absent::zero; }

void Missing::method(float* x, int m, int n) const {
  // CHECK: :[[@LINE+1]] width-{{narrow-offset|alloc-size|late-widening}}
  cudaMemset(x, this->filler, m * n);
}
