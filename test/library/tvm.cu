// TVM-FFI's checks, without its headers.
// RUN: exits 1 widthlint check %s --format json | findings | FileCheck %s --implicit-check-not=width-
#include <tvm/ffi/container/tensor.h>

using tvm::ffi::TensorView;

void compared(TensorView t) {
  TVM_FFI_ICHECK_LT(t.numel(), 1 << 29) << "too large";
  const int count = t.size(0) * t.size(1);
  cudaMemset(t.data_ptr(), 0, count);
}
void with_a_kind(TensorView t) {
  TVM_FFI_CHECK(t.numel() < 1 << 29, ValueError) << "too large";
  const int count = t.numel();
  cudaMemset(t.data_ptr(), 0, count);
}
void thrown(TensorView t) {
  if (t.numel() > 1 << 29) TVM_FFI_THROW(ValueError) << "too large";
  const int count = t.numel();
  cudaMemset(t.data_ptr(), 0, count);
}
void wrong_way_round(TensorView t) {
  TVM_FFI_ICHECK_GT(t.numel(), 0);
  // CHECK: :[[@LINE+1]] width-alloc-size
  const int count = t.numel();
  cudaMemset(t.data_ptr(), 0, count);
}
