// RUN: exits 0 widthlint check --format json %s | grep -A3 '"kind": "unsupported"' | FileCheck %s --implicit-check-not=reason
// A launch whose list of arguments cannot be followed is a gap.
#include <cuda_runtime.h>
#include <stdint.h>

#include <vector>

#define LAUNCH(kernel, list) cudaLaunchKernel((const void*)kernel, dim3(1), dim3(1), list, 0, 0)
#define KERNEL(name) __global__ void name(float* out, int64_t count)
#define SCALE(name) static __global__ void name(float* x, int cols)

// CHECK: "reason": "the argument list of 'filled' could not be followed
KERNEL(filled);
void filled_by_a_loop(void** from) {
  void* args[2];
  int count = 0;
  while (count < 2) args[count++] = *from++;
  LAUNCH(filled, args);
}

// CHECK: "reason": "the argument list of 'repacked'
KERNEL(repacked);
void repackForLaunch(void** args);
void by_a_callee(float* out, int small) {
  std::vector<void*> args{&out, &small};
  repackForLaunch(args.data() + 1);
  LAUNCH(repacked, args.data());
}

// CHECK: "reason": "the argument list of 'aliased'
KERNEL(aliased);
static void set(void** slot, void* value) { *slot = value; }
void through_an_alias(float* out, int small, int64_t large) {
  void* args[] = {&out, &small};
  void** last = &args[1];
  set(last, &large);
  LAUNCH(aliased, args);
}

// CHECK: "reason": "a loop redirects 'args[1]'
// CHECK: "reason": "the argument list of 'advanced'
SCALE(advanced) { x[int(blockIdx.x) * cols] = 0; }
static void point_at(void** args, int* cols) { args[1] = cols; }
void redirected_by_a_callee(float* x, int cols, int steps) {
  int few = 1;
  void* args[] = {&x, &few};
  for (int step = 0; step < steps; ++step) {
    cudaLaunchKernel((const void*)advanced, dim3(1 << 20), dim3(1), args, 0, 0);
    point_at(args, &cols);
  }
}
