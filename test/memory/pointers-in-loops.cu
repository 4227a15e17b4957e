// RUN: expect-findings %s
// A test through a pointer holds in a loop, unless the loop changes the pointer or its object.
#define KERNEL(name) static __global__ void name(float* x)

struct Shape {
  int rows;
  Shape* next;
};
void update(Shape* shape);

KERNEL(safe) { x[int(blockIdx.x) * 4096] = 0; }
void left_alone(float* x, const Shape* shape, const int* dims, int steps) {
  if (shape->rows > 100 || shape->next->rows > 100 || dims[1] > 100) return;
  for (int step = 0; step < steps; ++step) {
    safe<<<shape->rows, 1>>>(x);
    safe<<<shape->next->rows, 1>>>(x);
    safe<<<dims[1], 1>>>(x);
  }
}
void tested_in_the_outer_loop(float* x, const Shape* shape, int steps) {
  for (int outer = 0; outer < steps; ++outer)
    if (shape->rows <= 100)
      for (int inner = 0; inner < steps; ++inner) safe<<<shape->rows, 1>>>(x);
}

KERNEL(listed) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset medium
void follows_a_list(float* x, Shape* shape) {
  if (shape->rows > 100) return;
  for (; shape; shape = shape->next) listed<<<shape->rows, 1>>>(x);
}

KERNEL(stepped) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset medium
void steps_on(float* x, Shape* shape, int count) {
  if (shape->rows > 100) return;
  for (int i = 0; i < count; ++i, ++shape) stepped<<<shape->rows, 1>>>(x);
}

KERNEL(written) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset medium
void writes_later(float* x, Shape* shape, int rows, int steps) {
  if (shape->rows > 100) return;
  for (int step = 0; step < steps; ++step) {
    written<<<shape->rows, 1>>>(x);
    shape->rows = rows;
  }
}

KERNEL(updated) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset medium
void calls_later(float* x, Shape* shape, int steps) {
  if (shape->rows > 100) return;
  for (int step = 0; step < steps; ++step) {
    updated<<<shape->rows, 1>>>(x);
    update(shape);
  }
}

KERNEL(replaced) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset medium
void calls_earlier(float* x, Shape* shape, int steps) {
  const Shape copy = *shape;
  if (copy.rows > 100) return;
  update(shape);
  for (int step = 0; step < steps; ++step) replaced<<<shape->rows, 1>>>(x);
}
