# TVM-FFI (tvm/ffi/error.h). Its tensors' `size`, `stride`, `shape` and `numel` are in standard.yaml.
version: 1
functions:
  - {name: .IsContiguous, arguments: 0, returns: $result && fills_its_span($this)}
  - {name: TVM_FFI_THROW, ensures: "0"}
  - {name: TVM_FFI_LOG_AND_THROW, ensures: "0"}
  - {name: TVM_FFI_CHECK, ensures: $0}
  - {name: TVM_FFI_CHECK_EQ, ensures: "$0 == $1"}
  - {name: TVM_FFI_CHECK_NE, ensures: "$0 != $1"}
  - {name: TVM_FFI_CHECK_LT, ensures: "$0 < $1"}
  - {name: TVM_FFI_CHECK_LE, ensures: "$0 <= $1"}
  - {name: TVM_FFI_CHECK_GT, ensures: "$0 > $1"}
  - {name: TVM_FFI_CHECK_GE, ensures: "$0 >= $1"}
  - {name: TVM_FFI_ICHECK, ensures: $0}
  - {name: TVM_FFI_ICHECK_EQ, ensures: "$0 == $1"}
  - {name: TVM_FFI_ICHECK_NE, ensures: "$0 != $1"}
  - {name: TVM_FFI_ICHECK_LT, ensures: "$0 < $1"}
  - {name: TVM_FFI_ICHECK_LE, ensures: "$0 <= $1"}
  - {name: TVM_FFI_ICHECK_GT, ensures: "$0 > $1"}
  - {name: TVM_FFI_ICHECK_GE, ensures: "$0 >= $1"}
  - {name: TVM_FFI_DCHECK, asserts: $0}
  - {name: TVM_FFI_DCHECK_EQ, asserts: "$0 == $1"}
  - {name: TVM_FFI_DCHECK_NE, asserts: "$0 != $1"}
  - {name: TVM_FFI_DCHECK_LT, asserts: "$0 < $1"}
  - {name: TVM_FFI_DCHECK_LE, asserts: "$0 <= $1"}
  - {name: TVM_FFI_DCHECK_GT, asserts: "$0 > $1"}
  - {name: TVM_FFI_DCHECK_GE, asserts: "$0 >= $1"}
