// RUN: expect-findings %s
// Code out of sight may keep the address of a size, and write to it in a later call.
#define KERNEL(name) static __global__ void name(float* x)

struct Shape {
  int rows;
};
void watch(int* size);
void watch(Shape& shape);
void show(const int* size);
void poll();

KERNEL(written) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "'poll' changes 'rows', whose address 'watch' has kept"
void written_between(float* x) {
  int rows;
  watch(&rows);
  rows = 1;
  poll();
  written<<<rows, 1>>>(x);
}

KERNEL(tested) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "changes 'shape.rows'"
void tested_between(float* x) {
  Shape shape{1};
  watch(shape);
  if (shape.rows > 100) return;
  poll();
  tested<<<shape.rows, 1>>>(x);
}

KERNEL(looped) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "has kept"
static void wait_a_little() { poll(); }
void in_a_loop(float* x, int steps) {
  int rows;
  watch(&rows);
  rows = 1;
  for (int step = 0; step < steps; ++step) {
    looped<<<rows, 1>>>(x);
    wait_a_little();
  }
}

static int* watched;
KERNEL(stored) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "'watched' has kept"
void in_a_global(float* x) {
  int rows = 1;
  watched = &rows;
  poll();
  stored<<<rows, 1>>>(x);
}

KERNEL(safe) { x[int(blockIdx.x) * 4096] = 0; }
void tested_after_the_last_call(float* x) {
  int rows;
  watch(&rows);
  poll();
  if (rows <= 100) safe<<<rows, 1>>>(x);
}
void only_shown(float* x) {
  int rows = 1;
  show(&rows);
  poll();
  safe<<<rows, 1>>>(x);
}
void kept_on_another_path(float* x, bool watches) {
  int rows = 1;
  if (watches) return watch(&rows);
  poll();
  safe<<<rows, 1>>>(x);
}

// A copy shares what is known of the size only until the next call.
KERNEL(late_test) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "'poll' changes 'rows'"
void copy_is_tested_later(float* x) {
  int rows;
  watch(&rows);
  const int copy = rows;
  poll();
  if (copy <= 100) late_test<<<rows, 1>>>(x);
}

KERNEL(stale) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "'poll' changes 'rows'"
void copy_is_launched(float* x) {
  int rows;
  watch(&rows);
  const int copy = rows;
  poll();
  if (rows <= 100) stale<<<copy, 1>>>(x);
}

KERNEL(by_value) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "changes 'shape.rows'"
static bool fits(Shape shape) { return shape.rows <= 100; }
void whole_object_is_copied(float* x, Shape& shape) {
  watch(shape);
  if (!fits(shape)) return;
  poll();
  by_value<<<shape.rows, 1>>>(x);
}

extern Shape current;
KERNEL(global) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "'poll' changes 'current.rows'"
void global_is_copied(float* x) {
  const Shape copy = current;
  poll();
  if (copy.rows <= 100) global<<<current.rows, 1>>>(x);
}

void copied_after_the_last_call(float* x) {
  Shape shape;
  watch(shape);
  poll();
  if (fits(shape)) safe<<<shape.rows, 1>>>(x);
}
void only_the_copy_is_used(float* x) {
  Shape shape;
  watch(shape);
  const Shape copy = shape;
  poll();
  if (copy.rows <= 100) safe<<<copy.rows, 1>>>(x);
}
