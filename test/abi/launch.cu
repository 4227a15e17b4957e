// RUN: exits 1 widthlint check %s | FileCheck %s --implicit-check-not=warning:
// RUN: sed 's/cudaLaunch/hipLaunch/; s|cuda_runtime|hip/hip_runtime|' %s > %t.hip
// RUN: exits 1 widthlint check %t.hip | FileCheck %s --implicit-check-not=warning:
#include <cuda_runtime.h>
#include <stdint.h>

#include <vector>

struct Narrow { int rows; int cols; };
struct Wide { int64_t rows; int64_t cols; };

__global__ void fill(float* out, int64_t count);
__global__ void tile(Wide shape);
template <typename Index> __global__ void generic(float* out, Index count) {}

void narrow_scalar(float* out, int count) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: high: argument 2 of 'fill': 'count' is written as int (32 bits) but read as int64_t (64 bits) [width-abi-mismatch]
  void* args[] = {&out, &count};
  cudaLaunchKernel((const void*)fill, dim3(1), dim3(1), args, 0, 0);
}

void narrow_struct(Narrow shape) {
  void* args[1];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: high: argument 1 of 'tile': 'rows' is written as int (32 bits)
  args[0] = (void*)&shape;
  cudaLaunchCooperativeKernel((void*)&tile, dim3(1), dim3(1), args, 0, 0);
}

void wide_scalar_in_a_vector(float* out, int64_t count) {
  const void* kernel = (const void*)generic<int>;
  std::vector<void*> args;
  args.push_back(&out);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: high: argument 2 of 'generic': 'count' is written as int64_t (64 bits) but read as int (32 bits)
  args.push_back(&count);
  cudaLaunchKernel(kernel, dim3(1), dim3(1), args.data(), 0, 0);
}

void too_few(float* out) {
  void* args[] = {&out};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: high: 'fill' is given 1 slot but uses 2
  cudaLaunchKernel((const void*)fill, dim3(1), dim3(1), args, 0, 0);
}

void sign_alone_is_no_mismatch(float* out, size_t count) {
  void* args[] = {&out, &count};
  cudaLaunchKernel((const void*)fill, dim3(1), dim3(1), args, 0, 0);
}

void slot_is_replaced(float* out, int small, int64_t large) {
  void* args[] = {&out, &small};
  args[1] = &large;
  cudaLaunchKernel((const void*)fill, dim3(1), dim3(1), args, 0, 0);
}

void each_branch_packs_its_own(float* out, int small, int64_t large, bool fits) {
  void* args[] = {&out, &large};
  const void* kernel = (const void*)generic<int64_t>;
  if (fits) {
    args[1] = &small;
    kernel = (const void*)generic<int>;
  }
  cudaLaunchKernel(kernel, dim3(1), dim3(1), args, 0, 0);
}

void one_branch_packs_wrongly(float* out, int small, int64_t large, bool fits) {
  void* args[] = {&out, &large};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: high: argument 2 of 'fill': 'small' is written as int
  if (fits) args[1] = &small;
  cudaLaunchKernel((const void*)fill, dim3(1), dim3(1), args, 0, 0);
}

void a_later_test_picks_the_kernel(float* out, int small, int64_t large) {
  void* args[] = {&out, &large};
  if (large < 100) args[1] = &small;
  if (large >= 100) cudaLaunchKernel((const void*)generic<int64_t>, dim3(1), dim3(1), args, 0, 0);
  if (large < 100) cudaLaunchKernel((const void*)generic<int>, dim3(1), dim3(1), args, 0, 0);
}

static void run(const void* kernel, void** args) { cudaLaunchKernel(kernel, dim3(1), dim3(1), args, 0, 0); }
static void run_fill(void** args) { run((const void*)fill, args); }
static void run_with(const void* kernel, float* out, short tiny) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: high: argument 2 of 'fill': 'tiny' is written as short
  void* args[] = {&out, &tiny};
  run(kernel, args);
}
static void run_widened(const void* kernel, void** args) {
  int64_t wide = *static_cast<int*>(args[1]);
  args[1] = &wide;
  run(kernel, args);
}

void through_helpers(float* out, int count, int repacked) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: high: argument 2 of 'fill': 'count' is written as int
  void* args[] = {&out, &count};
  run_fill(args);
  run_with((const void*)fill, out, 1);
  void* others[] = {&out, &repacked};
  run_widened((const void*)fill, others);
}

#ifdef WITH_EXTRA
void in_another_build(float* out, int extra) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: high: argument 2 of 'fill': 'extra' is written as int
  void* args[] = {&out, &extra};
  cudaLaunchKernel((const void*)fill, dim3(1), dim3(1), args, 0, 0);
}
#endif
