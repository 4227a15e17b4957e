// The length of a pack is a constant, also in a template that nothing instantiates.
// RUN: widthlint check --level low --format json %s | FileCheck %s

template <class... Rest>
__device__ int count(Rest... rest) {
  return sizeof...(rest);
}

template <class T>
__global__ void counted(T* x, T a) {
  x[threadIdx.x * count(a, a, a) * 65536] = 0;
}

template <class... Sizes>
int rank() {
  return static_cast<int>(sizeof...(Sizes));
}

template <class... Sizes>
void clear(int* shape) {
  for (int axis = 0; axis < rank<Sizes...>(); ++axis) shape[axis] = 0;
}
// CHECK: "findings": []
