target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define i32 @_mlir_ciface_run({ ptr addrspace(1), { { i64, i64 }, i64 } } %image, i32 %radius) {
  ret i32 0
}
