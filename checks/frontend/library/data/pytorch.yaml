# PyTorch. The macros matter only where their definitions are missing. CUDA_KERNEL_LOOP and
# AT_DISPATCH_* are followed as code, from the real headers or from the stand-ins.
version: 1
functions:
  - {name: TensorBase::size, size: dimension}
  - {name: TensorBase::stride, size: stride}
  - {name: TensorBase::numel, size: count}
  - {name: TensorBase::sizes, size: dimension}
  - {name: TensorBase::strides, size: stride}
  - {name: .sizes, size: dimension}
  - {name: SmallVectorBase::size, size: dimension}
  - {name: .storage_offset, size: stride}
  - {name: .element_size, arguments: 0, ensures: $result >= 1 && $result <= 16}
  - {name: .nbytes, arguments: 0, returns: $this.numel() * $this.element_size()}
  - {name: multiply_integers, size: count}
  - {name: .is_contiguous, returns: $result && fills_its_span($this)}
  - {name: .is_non_overlapping_and_dense, returns: $result && fills_its_span($this)}
  # These keep the dimensions. The strides stay only if they left no gaps and no overlaps.
  - name: .contiguous
    returns: new_tensor_like($this)
    ensures: fills_its_span($result) && $result.element_size() == $this.element_size()
  - name: Tensor::clone
    returns: new_tensor_like($this)
    ensures: fills_its_span($result) && $result.element_size() == $this.element_size()
  - name: empty_like
    returns: new_tensor_like($0)
    ensures: fills_its_span($result) && ($count > 1 || $result.element_size() == $0.element_size())
  - name: zeros_like
    returns: new_tensor_like($0)
    ensures: fills_its_span($result) && ($count > 1 || $result.element_size() == $0.element_size())
  - name: ones_like
    returns: new_tensor_like($0)
    ensures: fills_its_span($result) && ($count > 1 || $result.element_size() == $0.element_size())
  - name: full_like
    returns: new_tensor_like($0)
    ensures: fills_its_span($result) && ($count > 2 || $result.element_size() == $0.element_size())
  - name: rand_like
    returns: new_tensor_like($0)
    ensures: fills_its_span($result) && ($count > 1 || $result.element_size() == $0.element_size())
  - name: randn_like
    returns: new_tensor_like($0)
    ensures: fills_its_span($result) && ($count > 1 || $result.element_size() == $0.element_size())
  # It gives the tensor itself, or a copy with no gaps.
  - name: Tensor::to
    returns: new_tensor_like($this)
    ensures: "!fills_its_span($this) || fills_its_span($result)"
  # A new tensor has no gaps.
  - {name: at::empty, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: at::zeros, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: at::ones, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: at::full, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: torch::empty, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: torch::zeros, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: torch::ones, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: torch::full, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: .new_empty, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: .new_zeros, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: .new_ones, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  - {name: .new_full, returns: new_tensor_of($0), ensures: fills_its_span($result)}
  # These change the sizes in place, so no earlier test of those holds.
  - {name: Tensor::resize_, assigns: {$this: new_tensor_of($0)}, returns: $this}
  - {name: Tensor::resize_as_, assigns: {$this: new_tensor_like($0)}, returns: $this}
  # Integers are summed in 64 bits, unless `dtype` says otherwise (ATen/native/ReduceOps.cpp).
  - {name: at::cumsum, returns: tensor_of_totals(), ensures: fills_its_span($result)}
  - {name: Tensor::cumsum, returns: tensor_of_totals(), ensures: fills_its_span($result)}
  - {name: at::sum, returns: tensor_of_totals()}
  - {name: Tensor::sum, returns: tensor_of_totals()}
  - {name: at::cumprod, returns: tensor_of_totals()}
  - {name: Tensor::cumprod, returns: tensor_of_totals()}
  - {name: .item, arguments: 0, returns: last_total()}
  # It checks the element count, and not the strides.
  - {name: .packed_accessor32, ensures: $this.numel() <= INT_MAX, returns: $this}
  - {name: .packed_accessor64, returns: $this}
  # Each subscript multiplies by one stride, in the accessor's index type. A valid one is in range,
  # so one past INT_MAX needs at least that many elements.
  - name: TensorAccessor::operator[]
    returns: "row_at_offset($this, $0 > INT_MAX ? $0 : $this.stride(0) * min($0, $this.size(0) - 1))"
  - name: GenericPackedTensorAccessor::operator[]
    returns: "row_at_offset($this, $0 > INT_MAX ? $0 : $this.stride(0) * min($0, $this.size(0) - 1))"
  # One tensor, counted in elements, with no room for a loop's last step.
  - name: canUse32BitIndexMath
    returns: "max($0.numel(), last_offset($0)) < ($count > 1 ? $1 : INT_MAX)"
  # TensorIterator's strides are in bytes.
  - {name: .can_use_32bit_indexing, returns: $this.numel() <= INT_MAX && last_offset($this) < INT_MAX}
  # These give the offsets which that test covers, so their bodies are not followed.
  - {name: OffsetCalculator::get, ensures: "1"}
  - {name: TrivialOffsetCalculator::get, ensures: "1"}
  - {name: TensorBase::dim, arguments: 0, ensures: $result <= 64}
  - {name: at::Tensor::dim, arguments: 0, ensures: $result <= 64}
  - {name: .num_output_elements, ensures: $result <= $this.numel()}
  # It bounds the number of blocks, and not its argument.
  - name: GET_BLOCKS
    returns: "($0 - 1) / ($count > 1 ? $1 : 1024) + 1"
    ensures: "$0 > 0 && ($0 - 1) / ($count > 1 ? $1 : 1024) < INT_MAX"
  - {name: IntDivider::div, returns: $0 / $this.divisor}
  - {name: c10::checked_convert, returns: $0, ensures: $result == $0}
  - {name: c10::safe_conv, returns: $0, ensures: $result == $0}
  - {name: safe_downcast, returns: $0, ensures: $result == $0}
  - {name: cuda_int_cast, returns: $0, ensures: $0 <= INT_MAX}
  # A seed or a generator's offset is no size.
  - {name: manual_seed, ensures: "1"}
  - {name: .philox_cuda_state, ensures: "1"}
  - {name: .philox_engine_inputs, ensures: "1"}
  - {name: TORCH_CHECK, ensures: $0}
  - {name: TORCH_CHECK_INDEX, ensures: $0}
  - {name: TORCH_CHECK_VALUE, ensures: $0}
  - {name: TORCH_INTERNAL_ASSERT, ensures: $0}
  - {name: STD_TORCH_CHECK, ensures: $0}
  # Unlike `assert`, it stays in release builds, for CUDA and for ROCm.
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
  - {name: TORCH_INTERNAL_ASSERT_DEBUG_ONLY, asserts: $0}
  - {name: TORCH_DCHECK_EQ, asserts: "$0 == $1"}
  - {name: TORCH_DCHECK_NE, asserts: "$0 != $1"}
  - {name: TORCH_DCHECK_LT, asserts: "$0 < $1"}
  - {name: TORCH_DCHECK_LE, asserts: "$0 <= $1"}
  - {name: TORCH_DCHECK_GT, asserts: "$0 > $1"}
  - {name: TORCH_DCHECK_GE, asserts: "$0 >= $1"}
