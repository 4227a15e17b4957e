!tensor = !llvm.struct<(ptr<1>, struct<(struct<(i64, i64)>, i64)>)>
module attributes {gpu.container_module} {
  llvm.func @helper(!llvm.ptr, ...) -> i32
  llvm.func @_mlir_ciface_run(%arg0: !tensor, %arg1: i32 {llvm.noundef}) -> i32 attributes {llvm.emit_c_interface} {
    %0 = llvm.mlir.constant(0 : i32) : i32
    llvm.return %0 : i32
  }
}
