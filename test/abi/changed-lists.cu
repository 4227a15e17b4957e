// RUN: expect-findings %s
// A list of arguments is followed through loops, cases and helpers.
#include <cuda_runtime.h>
#include <stdint.h>

#define LAUNCH(kernel, list) cudaLaunchKernel((const void*)kernel, dim3(1), dim3(1), list, 0, 0)
#define KERNEL(name) __global__ void name(float* out, int64_t count)
KERNEL(wide);
__global__ void narrow(float* out, int count);

void next_iteration(float* out, int small, int64_t large, int steps) {
  void* args[] = {&out, &large};
  for (int step = 0; step < steps; ++step) {
    LAUNCH(wide, args);
    args[1] = &small;  // finds: abi-mismatch low
  }
}

void set_in_each_iteration(float* out, int small, int64_t large, int steps) {
  void* args[] = {&out, &small};
  for (int step = 0; step < steps; ++step) {
    args[1] = &large;
    LAUNCH(wide, args);
    args[1] = &small;
    LAUNCH(narrow, args);
  }
}

void by_case(float* out, int small, int64_t large, short tiny, int kind) {
  void* args[] = {&out, &large};
  const void* kernel = (const void*)wide;
  switch (kind) {
    case 0: args[1] = &small; kernel = (const void*)narrow; break;
    case 1: LAUNCH(wide, args); return;
    case 2: args[1] = &tiny; break;  // finds: abi-mismatch high
    default: break;
  }
  LAUNCH(kernel, args);
}

static void run(const void* kernel, void** args) { LAUNCH(kernel, args); }
void inspect(void* const* args);
void only_read(float* out, int small) {
  void* args[] = {&out, &small};  // finds: abi-mismatch high
  run((const void*)narrow, args);
  inspect(args);
  run((const void*)wide, args);
}

// The values that a kernel gets follow the list too.
#define SCALE(name) static __global__ void name(float* x, int cols)
SCALE(later) { x[int(blockIdx.x) * cols] = 0; }  // finds: narrow-offset medium
void larger_in_the_next_iteration(float* x, int cols, int steps) {
  int few = 1;
  void* args[] = {&x, &few};
  for (int step = 0; step < steps; ++step) {
    cudaLaunchKernel((const void*)later, dim3(1 << 20), dim3(1), args, 0, 0);
    args[1] = &cols;
  }
}

SCALE(tested) { x[int(blockIdx.x) * cols] = 0; }
void tested_before_the_loop(float* x, int cols, int steps) {
  if (cols > 100) return;
  void* args[] = {&x, &cols};
  for (int step = 0; step < steps; ++step)
    cudaLaunchKernel((const void*)tested, dim3(1 << 20), dim3(1), args, 0, 0);
}
