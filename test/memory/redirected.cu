// RUN: exits 0 widthlint check --format json %s | grep -A3 '"kind": "unsupported"' | FileCheck %s --implicit-check-not=reason
// A loop is read once. If it redirects a pointer through which it has read a known size, that is a gap.
static __global__ void clear(float* x) { x[int(blockIdx.x) * 4096] = 0; }

struct Shape {
  int rows;
};
struct Cursor {
  Shape* at;
};

// CHECK: "reason": "a loop redirects 'field.at'
void between_new_objects(float* x, int rows, int steps) {
  Cursor field{new Shape{rows}};
  Shape* large = new Shape{1 << 20};
  if (field.at->rows > 100) return;
  for (int step = 0; step < steps; ++step) {
    clear<<<field.at->rows, 1>>>(x);
    field.at = large;
  }
}

// CHECK: "reason": "a loop redirects 'copied.at'
void with_its_object(float* x, Cursor other, int steps) {
  Cursor copied{new Shape{1}};
  for (int step = 0; step < steps; ++step) {
    clear<<<copied.at->rows, 1>>>(x);
    copied = other;
  }
}

// CHECK: "reason": "a loop redirects 'variable'
static void point(Shape*& pointer, Shape* target) { pointer = target; }
void in_a_callee(float* x, Shape* other, int steps) {
  Shape* variable = new Shape{1};
  for (int step = 0; step < steps; ++step) {
    clear<<<variable->rows, 1>>>(x);
    point(variable, other);
  }
}

void no_size_is_read(int steps) {
  Cursor handle{new Shape{1}};
  for (int step = 0; step < steps; ++step) {
    delete handle.at;
    handle.at = new Shape{2};
  }
}
