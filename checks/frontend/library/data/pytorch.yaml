# PyTorch. The macros matter only where their definitions are missing. CUDA_KERNEL_LOOP and
# AT_DISPATCH_* are followed as code, from the real headers or from the stand-ins.
version: 1
functions:
  - {name: TensorBase::size, size: dimension}
  - {name: TensorBase::stride, size: stride}
  - {name: TensorBase::numel, size: count}
  - {name: TensorBase::sizes, size: dimension}
  - {name: TensorBase::strides, size: stride}
  - {name: sizes, size: dimension}
  - {name: SmallVectorBase::size, size: dimension}
  - {name: storage_offset, size: stride}
  - {name: element_size, ensures: $result >= 1 && $result <= 16}
  - {name: nbytes, returns: $this.numel() * $this.element_size()}
  - {name: multiply_integers, size: count}
  - {name: contiguous, returns: $this}
  - {name: empty_like, returns: $0}
  - {name: zeros_like, returns: $0}
  - {name: ones_like, returns: $0}
  # It checks the element count, and not the strides.
  - {name: packed_accessor32, ensures: $this.numel() <= INT_MAX, returns: $this}
  - {name: packed_accessor64, returns: $this}
  # One tensor, counted in elements, with no room for a loop's last step.
  - name: canUse32BitIndexMath
    returns: "max($0.numel(), last_offset($0)) < ($count > 1 ? $1 : INT_MAX)"
  # TensorIterator's strides are in bytes.
  - {name: can_use_32bit_indexing, returns: $this.numel() <= INT_MAX && last_offset($this) < INT_MAX}
  # These give the offsets which that test covers, so their bodies are not followed.
  - {name: OffsetCalculator::get, ensures: "1"}
  - {name: TrivialOffsetCalculator::get, ensures: "1"}
  - {name: TensorBase::dim, ensures: $result <= 64}
  - {name: num_output_elements, ensures: $result <= $this.numel()}
  # It bounds the number of blocks, and not its argument.
  - name: GET_BLOCKS
    returns: "($0 - 1) / ($count > 1 ? $1 : 1024) + 1"
    ensures: "$0 > 0 && ($0 - 1) / ($count > 1 ? $1 : 1024) < INT_MAX"
  - {name: IntDivider::div, returns: $0 / $this.divisor}
  - {name: c10::checked_convert, returns: $0, ensures: $result == $0}
  - {name: c10::safe_conv, returns: $0, ensures: $result == $0}
  - {name: safe_downcast, returns: $0, ensures: $result == $0}
  - {name: cuda_int_cast, returns: $0, ensures: $0 <= INT_MAX}
  - {name: TORCH_CHECK, ensures: $0}
  - {name: TORCH_CHECK_INDEX, ensures: $0}
  - {name: TORCH_CHECK_VALUE, ensures: $0}
  - {name: TORCH_INTERNAL_ASSERT, ensures: $0}
  - {name: STD_TORCH_CHECK, ensures: $0}
  - {name: CUDA_KERNEL_ASSERT, ensures: $0}
  - {name: AT_ASSERT, ensures: $0}
  - {name: AT_ASSERTM, ensures: $0}
  - {name: AT_ERROR, ensures: "0"}
  - {name: TORCH_CHECK_EQ, ensures: $0 == $1}
  - {name: TORCH_CHECK_NE, ensures: "$0 != $1"}
  - {name: TORCH_CHECK_LT, ensures: $0 < $1}
  - {name: TORCH_CHECK_LE, ensures: $0 <= $1}
  - {name: TORCH_CHECK_GT, ensures: "$0 > $1"}
  - {name: TORCH_CHECK_GE, ensures: "$0 >= $1"}
