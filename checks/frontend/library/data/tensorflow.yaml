# TensorFlow, and the checks that it shares with glog and Abseil.
version: 1
functions:
  - {name: .dim_size, size: dimension}
  - {name: .NumElements, size: count}
  - {name: NumElements, size: count}
  - {name: .num_elements, size: count}
  - {name: num_elements, size: count}
  - {name: OP_REQUIRES, ensures: $1}
  - {name: OP_REQUIRES_ASYNC, ensures: $1}
  - {name: FastBoundsCheck, returns: $0 >= 0 && $0 < $1}
  - {name: SubtleMustCopy, returns: $0}
  - {name: tensorflow::GpuLaunchKernel, launches: 5}
  - {name: CHECK_EQ, ensures: $0 == $1}
  - {name: CHECK_NE, ensures: "$0 != $1"}
  - {name: CHECK_LT, ensures: $0 < $1}
  - {name: CHECK_LE, ensures: $0 <= $1}
  - {name: CHECK_GT, ensures: "$0 > $1"}
  - {name: CHECK_GE, ensures: "$0 >= $1"}
  - {name: DCHECK, asserts: $0}
  - {name: DCHECK_EQ, asserts: "$0 == $1"}
  - {name: DCHECK_NE, asserts: "$0 != $1"}
  - {name: DCHECK_LT, asserts: "$0 < $1"}
  - {name: DCHECK_LE, asserts: "$0 <= $1"}
  - {name: DCHECK_GT, asserts: "$0 > $1"}
  - {name: DCHECK_GE, asserts: "$0 >= $1"}
