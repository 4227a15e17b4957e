// As much of a CUDA toolkit as clang-tidy needs for the kernels in the folder above.
#pragma once
#include <__clang_cuda_builtin_vars.h>

#define __global__ __attribute__((global))

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

extern "C" int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, void* = nullptr);
extern "C" int cudaConfigureCall(dim3, dim3, unsigned long = 0, void* = nullptr);
extern "C" int cudaLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
