// A comment.
module attributes {llvm.data_layout = "e-p:32:32-i64:32"} {
  llvm.func internal @"_mlir_ciface_a"(%a: !llvm.struct<"n", packed (i8, array<2 x f16>, bf16)> loc("f":1:2),
      %b: vector<4xf32>, %c: !llvm.ptr<f64, 3>, %d: !llvm.struct<"o", opaque>) -> (f128 {a}) comdat(@c) {
    llvm.return
  }
  llvm.func @_mlir_ciface_b(f80, i1, !llvm.array<0 x struct<()>>) -> !llvm.void
}
