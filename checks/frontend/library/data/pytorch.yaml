version: 1
functions:
  - {name: TensorBase::size, size: dimension}
  - {name: TensorBase::stride, size: stride}
  - {name: TensorBase::numel, size: count}
  - {name: TensorBase::sizes, size: dimension}
  - {name: TensorBase::strides, size: stride}
  - {name: sizes, size: dimension}
  - {name: nbytes, size: count}
  - {name: contiguous, returns: $this}
  - {name: empty_like, returns: $0}
  - {name: zeros_like, returns: $0}
  - {name: packed_accessor32, ensures: $this.numel() <= INT_MAX, returns: $this}
  - {name: packed_accessor64, returns: $this}
  - {name: canUse32BitIndexMath, returns: $0.numel() < INT_MAX && last_offset($0) < INT_MAX}
  - {name: can_use_32bit_indexing, returns: $this.numel() <= INT_MAX && last_offset($this) < INT_MAX}
  - {name: TORCH_CHECK, ensures: $0}
  - {name: TORCH_INTERNAL_ASSERT, ensures: $0}
  - {name: AT_ASSERT, ensures: $0}
  - {name: AT_ASSERTM, ensures: $0}
