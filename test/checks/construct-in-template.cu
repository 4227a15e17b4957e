// The parentheses of `T x(a, b)` have no type before the template is instantiated.
// RUN: expect-findings --level=medium %s
template <class Index>
__global__ void rows(float* x, int cols) {
  Index unused(blockIdx.x * cols);
  x[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}
template <class T>
struct View {
  View(T*, int count, int cols);
};
template <class T>
void wrap(T* x, long rows, int cols) {
  View<T> view(x, rows * cols, cols * cols);
  T pair(rows, cols);
}
