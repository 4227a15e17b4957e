# ggml. `ne` counts elements and `nb` bytes.
version: 1
axis-lists:
  ne: sizes-innermost-first
  nb: byte-strides-innermost-first
functions:
  - {name: GGML_ASSERT, ensures: $0}
  - {name: ggml_nelements, returns: "$0.ne[0] * $0.ne[1] * $0.ne[2] * $0.ne[3]"}
  - {name: ggml_nrows, returns: "$0.ne[1] * $0.ne[2] * $0.ne[3]"}
  - {name: ggml_nbytes, size: count}
  - {name: ggml_element_size, ensures: $result >= 1 && $result <= 1024}
  - {name: ggml_type_size, ensures: $result >= 1 && $result <= 1024}
  - {name: ggml_blck_size, ensures: $result >= 1 && $result <= 256}
  # Division by multiplication (ggml-cuda/common.cuh). The third field of the divisor is the divisor
  # itself. It adds the dividend to the product's high half in 32 bits, so is exact only below 2^31.
  - {name: "::fastdiv", returns: "cut_to_bits($0, 31) / $1.z"}
  - {name: "::fastmodulo", returns: "cut_to_bits($0, 31) % $1.z"}
  - {name: ggml_row_size, returns: ggml_type_size($0) * $1 / ggml_blck_size($0)}
  - {name: ggml_n_dims, ensures: $result >= 1 && $result <= 4}
  - {name: ggml_is_scalar, returns: "$0.ne[0] == 1 && ggml_is_vector($0)"}
  - {name: ggml_is_vector, returns: "$0.ne[1] == 1 && ggml_is_matrix($0)"}
  - {name: ggml_is_matrix, returns: "$0.ne[2] == 1 && ggml_is_3d($0)"}
  - {name: ggml_is_3d, returns: "$0.ne[3] == 1"}
  - name: ggml_are_same_shape
    returns: >-
      $0.ne[0] == $1.ne[0] && $0.ne[1] == $1.ne[1] && $0.ne[2] == $1.ne[2] && $0.ne[3] == $1.ne[3]
  - {name: GGML_ABORT, ensures: "0"}
