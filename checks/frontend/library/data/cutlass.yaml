# CUTLASS (cutlass/fast_math.h) and CuTe (cute/layout.hpp, stride.hpp, tensor_impl.hpp). The layouts
# and accessors of CUTLASS 2 are followed as code.
version: 1
functions:
  # The other methods of FastDivmod call this one.
  - {name: FastDivmod::fast_divmod, assigns: {0: $2 / $this.divisor, 1: $2 % $this.divisor}}
  - {name: cutlass::ceil_div, returns: ($0 + $1 - 1) / $1}
  - {name: cutlass::round_up, returns: ($0 + $1 - 1) / $1 * $1}
  - {name: cutlass::round_nearest, returns: ($0 + $1 - 1) / $1 * $1}
  - {name: const_min, returns: "min($0, $1)"}
  - {name: const_max, returns: "max($0, $1)"}
  - {name: fast_min, returns: "min($0, $1)"}
  - {name: fast_max, returns: "max($0, $1)"}
  - {name: canonical_lane_idx, ensures: $result < 32}
  - {name: canonical_warp_idx, ensures: $result < 32}
  - {name: canonical_warp_idx_sync, ensures: $result < 32}
  - {name: canonical_warp_group_idx, ensures: $result < 8}
  - {name: CUTLASS_ASSERT, asserts: $0}
  - {name: make_shape, returns: tuple_of_arguments()}
  - {name: make_stride, returns: tuple_of_arguments()}
  - {name: make_coord, returns: tuple_of_arguments()}
  - {name: make_layout, arguments: [1, 2], returns: layout_of_arguments()}
  - {name: make_gmem_ptr, arguments: 1, returns: $0}
  - {name: make_tensor, arguments: [2, 3], returns: strided_tensor()}
