// RUN: expect-findings %s
// A size is followed into the kernel however it is launched.
#include <cstdint>
#include <utility>

// Cuts that meet in one parameter are one finding, so each case that has one gets its own kernel.
#define CLEAR(name)                                                 \
  __global__ void name(float* x, int n) {                           \
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) x[i] = 0; \
  }

template <typename Kernel, typename... Arguments>
void run(Kernel kernel, int blocks, Arguments&&... arguments) {
  kernel<<<blocks, 256>>>(std::forward<Arguments>(arguments)...);
}
CLEAR(forwarding_wrapper_kernel)
void forwarding_wrapper(float* x, int64_t count) {
  run(forwarding_wrapper_kernel, 1, x, int(count));  // finds: truncated-size high "i < n"
}

CLEAR(kernel_pointer_kernel)
void kernel_pointer(float* x, int64_t count) {
  auto* kernel = &kernel_pointer_kernel;
  kernel<<<1, 256>>>(x, count);  // finds: truncated-size high "i < n"
}

CLEAR(launch_kernel_kernel)
void launch_kernel(float* x, int64_t count) {
  int n = count;  // finds: truncated-size high "i < n"
  void* arguments[] = {&x, &n};
  cudaLaunchKernel((void*)launch_kernel_kernel, dim3(1), dim3(256), arguments, 0, nullptr);
}

CLEAR(launch_kernel_ex_kernel)
void launch_kernel_ex(float* x, int64_t count) {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 256;
  cudaLaunchKernelEx(&config, launch_kernel_ex_kernel, x, int(count));  // finds: truncated-size high "i < n"
}

CLEAR(launch_kernel_ex_c_kernel)
void launch_kernel_ex_c(float* x, int64_t count) {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 256;
  int n = count;  // finds: truncated-size high "i < n"
  void* arguments[] = {&x, &n};
  cudaLaunchKernelExC(&config, (void*)launch_kernel_ex_c_kernel, arguments);
}

template <typename Body>
__global__ void for_each(int rows, Body body) {
  if (blockIdx.x < rows) body(int(blockIdx.x));
}
void extended_lambda(float* x, int rows, int cols) {
  for_each<<<rows, 1>>>(rows, [=] __device__(int row) {
    x[row * cols] = 0;  // finds: narrow-offset high
  });
}

__global__ void small_grid(float* x) { x[blockIdx.x * 4096 + threadIdx.x] = 0; }
void judged_by_its_launch(float* x) { small_grid<<<1024, 256>>>(x); }

__global__ void contiguous(float* x, int dim) { x[int64_t(blockIdx.x) * dim] = 0; }
__global__ void strided(float* x, int dim, int inner) {
  x[blockIdx.x * dim * inner] = 0;  // finds: narrow-offset high "not (inner == 1)"
}
void the_witness_reaches_this_kernel(float* x, int outer, int dim, int inner) {
  if (inner == 1)
    contiguous<<<outer, 1>>>(x, dim);
  else
    strided<<<outer, 1>>>(x, dim, inner);
}

template <int Threads>
__global__ void captured_grid(float* x) {
  x[int(blockIdx.y * gridDim.z + blockIdx.z)] = 0;
}
void a_lambda_with_template_arguments_keeps_its_captures(float* x) {
  const dim3 grid = {1, 100, 100};
  auto launch = [&]<int Threads>() { captured_grid<Threads><<<grid, Threads>>>(x); };
  launch.template operator()<32>();
}

__global__ void warp_total(float* x) { x[__reduce_add_sync(~0U, threadIdx.x & 1)] = 0; }
