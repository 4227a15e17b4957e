// RUN: exits 0 widthlint check --format json %s | grep -A3 '"kind": "unsupported"' | FileCheck %s --implicit-check-not=reason
// A launch whose kernel or list of arguments cannot be followed is a gap.
#include <cuda.h>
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

// CHECK: "line": [[@LINE+5]],
// CHECK-NEXT: "reason": "the kernel of a packed launch could not be followed
const void* pick();
void to_an_unknown_kernel(float* out, int count) {
  void* args[] = {&out, &count};
  LAUNCH(pick(), args);
}

// CHECK: "line": [[@LINE+4]],
// CHECK-NEXT: "reason": "the kernel of
void to_a_handle(CUfunction kernel, float* out, int count) {
  void* args[] = {&out, &count};
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args, nullptr);
}

// CHECK: "line": [[@LINE+2]],
// CHECK-NEXT: "reason": "the kernel of
void for_another_file(const void* kernel, void** args) { LAUNCH(kernel, args); }

void nothing_can_differ(float* out, const float* in, bool inPlace) {
  void* args[] = {&out, &in};
  if (inPlace) args[1] = &out;
  LAUNCH(pick(), args);
  LAUNCH(pick(), nullptr);
}

struct Params {
  float* out;
  int count;
};
__global__ void takes_params(Params params) {}
void both_sides_share_a_struct(Params params) {
  void* args[] = {&params};
  LAUNCH(pick(), args);
}
