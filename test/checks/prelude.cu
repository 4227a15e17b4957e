// A kernel for NVRTC gets its thread's number from a macro that no file includes.
// RUN: exits 1 widthlint check %s | FileCheck %s
// CHECK: 'row * cols' wraps
extern "C" __global__ void first_column(float* x, unsigned rows, unsigned cols) {
  const unsigned row = THREAD_NUMBER;
  if (row < rows) x[row * cols] = 0;
}
