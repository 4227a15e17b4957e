// A description holds for the function that it names, and not for all of that last name.
// RUN: expect-findings %s
#include <cstdlib>

struct Scope {
  void exit(int code), abort();
  int min(int a, int b) const;
};
void method_named_exit(Scope& scope, float* x, int rows, int cols) {
  scope.exit(0);
  scope.abort();
  x[rows * cols] = 0;  // finds: narrow-offset high
}

namespace trace {
void exit(int depth);
}
void function_named_exit(float* x, int rows, int cols) {
  trace::exit(0);
  x[rows * cols] = 0;  // finds: narrow-offset high
}

void real_exit(float* x, int rows, int cols) {
  if (rows > 1024 || cols > 1024) std::exit(1);
  x[rows * cols] = 0;
}

void method_named_min(const Scope& scope, float* x, int rows, int cols) {
  if (scope.min(2, 3) > 2) x[rows * cols] = 0;  // finds: narrow-offset high
}

template <class Index>
void dim_of_another_class(const Index& index, float* x, int count) {
  if (count > 1 << 24) return;
  const int width = index.dim();
  x[count * width] = 0;  // finds: narrow-offset high
}

template <class Layer>
void method_named_forward(Layer& layer, float* x, int count) {
  const int width = layer.forward(1);
  x[count * width] = 0;  // finds: narrow-offset high
}
