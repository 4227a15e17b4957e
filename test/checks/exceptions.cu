// RUN: expect-findings %s
// What code rarely does is not ruled out by that: a fault that needs it is low, and says what it needs.
#include <cstdint>

#define KERNEL(name) static __global__ void name(float* x)

int next_rows();
KERNEL(twice) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "two calls of 'next_rows'"
void two_calls(float* x) {
  if (next_rows() < 100) twice<<<next_rows(), 1>>>(x);
}

struct Queue {
  int length;
  int rows() const;
};
int rows_of(const Queue* queue);
__attribute__((const)) int most_rows();
KERNEL(accessed) { x[int(blockIdx.x) * 4096] = 0; }
void accessors(float* x, Queue& queue) {
  if (queue.rows() < 100) accessed<<<queue.rows(), 1>>>(x);
  if (rows_of(&queue) < 100) accessed<<<rows_of(&queue), 1>>>(x);
  if (most_rows() < 100) accessed<<<most_rows(), 1>>>(x);
}

KERNEL(changed) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "two calls of 'rows'"
void accessor_of_a_changed_object(float* x, Queue& queue, int length) {
  if (queue.rows() >= 100) return;
  queue.length = length;
  changed<<<queue.rows(), 1>>>(x);
}

int global_rows;
void load_settings();
KERNEL(reloaded) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "changes 'global_rows'"
void tested_global(float* x) {
  if (global_rows >= 100) return;
  load_settings();
  reloaded<<<global_rows, 1>>>(x);
}

struct Shape {
  int rows;
};
KERNEL(aliased) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "'a' and 'b' are one object"
void two_pointers(float* x, Shape* a, Shape* b, int rows) {
  a->rows = 1;
  b->rows = rows;
  aliased<<<a->rows, 1>>>(x);
}

KERNEL(apart) { x[int(blockIdx.x) * 4096] = 0; }
void restricted(float* x, Shape* __restrict__ a, Shape* __restrict__ b, Queue* other, int rows) {
  a->rows = 1;
  b->rows = other->length = rows;
  apart<<<a->rows, 1>>>(x);
}

struct Setter {
  int& target;
  ~Setter();
};
KERNEL(destroyed) { x[int(blockIdx.x) * 4096] = 0; }  // finds: narrow-offset low "destructor of 'setter'"
void destructor(float* x) {
  int rows = 1;
  { Setter setter{rows}; }
  destroyed<<<rows, 1>>>(x);
}

__global__ void masked(float* x, int cols) {
  x[(blockIdx.x * cols) & 0x7fffffff] = 0;  // finds: narrow-offset low "mask"
}
__global__ void ring(float* x, int cols) { x[(blockIdx.x * cols) & 0xffff] = 0; }
__global__ void swizzled(float* x, unsigned cols, size_t n) {
  x[((blockIdx.x * cols) ^ (blockIdx.x << 3)) % n] = 0;  // finds: narrow-offset low "exclusive or"
}
__global__ void before_the_start(float* x, unsigned pad) {
  x[blockIdx.x - pad] = 0;  // finds: narrow-offset low "elements before it"
}
__global__ void from_the_start(float* x, unsigned pad) {
  if (blockIdx.x >= pad) x[blockIdx.x - pad] = 0;
}

extern "C" int enqueue(const char* name, ...);
void variadic(float* x, int rows, int cols) {
  enqueue("fill", x, int64_t(rows * cols));  // finds: late-widening low "'enqueue' takes it"
}
void printed(int rows, int cols) { enqueue("%ld elements", int64_t(rows * cols)); }

__global__ void assembled(float* x, int cols) {
  const int64_t offset = blockIdx.x * cols;  // finds: late-widening medium
  asm volatile("{.reg .u64 p; mad.lo.s64 p, %1, 4, %0; st.global.f32 [p], 0f00000000;}" ::"l"(x), "l"(offset));
}
__global__ void unread_assembly(float* x, int cols) {
  const int64_t offset = blockIdx.x * cols;  // finds: late-widening low "assembly"
  asm volatile("call store, (%0, %1);" ::"l"(x), "l"(offset));
}
