# The CUDA and HIP runtimes, their device functions, OpenCL, and Thrust.
version: 1
assumed-bounds:
  maxGridSize1: 65535
  maxGridSize2: 65535
  maxThreadsPerBlock: 1024
  maxThreadsDim: 1024
functions:
  - {name: __trap, ensures: "0"}
  - {name: __ldg, returns: "$0[0]"}
  - {name: __ldca, returns: "$0[0]"}
  - {name: __ldcg, returns: "$0[0]"}
  - {name: __ldcs, returns: "$0[0]"}
  - {name: __shfl_sync, returns: in_another_lane($1)}
  - {name: __shfl_up_sync, returns: in_another_lane($1)}
  - {name: __shfl_down_sync, returns: in_another_lane($1)}
  - {name: __shfl_xor_sync, returns: in_another_lane($1)}
  - {name: __shfl, returns: in_another_lane($0)}
  - {name: __shfl_up, returns: in_another_lane($0)}
  - {name: __shfl_down, returns: in_another_lane($0)}
  - {name: __shfl_xor, returns: in_another_lane($0)}
  - {name: thread_block_tile::shfl, returns: in_another_lane($0)}
  - {name: thread_block_tile::shfl_up, returns: in_another_lane($0)}
  - {name: thread_block_tile::shfl_down, returns: in_another_lane($0)}
  - {name: thread_block_tile::shfl_xor, returns: in_another_lane($0)}
  - {name: __builtin_amdgcn_readfirstlane, returns: in_another_lane($0)}
  - {name: __builtin_amdgcn_readlane, returns: in_another_lane($0)}
  # The low 32 bits of the product of the operands' low 24 bits.
  - {name: __mul24, returns: "cut_to_bits($0, 24) * cut_to_bits($1, 24)"}
  - {name: __umul24, returns: "cut_to_bits($0, 24) * cut_to_bits($1, 24)"}
  # OpenCL leaves the result to the device if an operand needs more than 24 bits.
  - {name: mul24, returns: "cut_to_bits($0, 24) * cut_to_bits($1, 24)"}
  - {name: mad24, returns: "cut_to_bits($0, 24) * cut_to_bits($1, 24) + $2"}
  # A device's limit on an image's size is far below that of its coordinates.
  - {name: read_imagef, ensures: "1"}
  - {name: read_imageh, ensures: "1"}
  - {name: read_imagei, ensures: "1"}
  - {name: read_imageui, ensures: "1"}
  - {name: write_imagef, ensures: "1"}
  - {name: write_imageh, ensures: "1"}
  - {name: write_imagei, ensures: "1"}
  - {name: write_imageui, ensures: "1"}
  - {name: umin, returns: "min($0, $1)"}
  - {name: umax, returns: "max($0, $1)"}
  - {name: thread_block::size, ensures: $result >= 1 && $result <= 1024}
  - {name: __reduce_add_sync, ensures: "1"}
  - {name: __reduce_min_sync, ensures: "1"}
  - {name: __reduce_max_sync, ensures: "1"}
  - {name: __popc, ensures: $result <= 32}
  - {name: __popcll, ensures: $result <= 64}
  - {name: __clz, ensures: $result <= 32}
  - {name: __clzll, ensures: $result <= 64}
  - {name: __ffs, ensures: $result <= 32}
  - {name: __ffsll, ensures: $result <= 64}
  - {name: cudaMalloc, allocates: [1]}
  - {name: cudaMallocAsync, allocates: [1]}
  - {name: cudaMallocHost, allocates: [1]}
  - {name: cudaMallocManaged, allocates: [1]}
  - {name: cudaMallocPitch, allocates: [2, 3]}
  - {name: cudaHostAlloc, allocates: [1]}
  - {name: cudaMemcpy, allocates: [2]}
  - {name: cudaMemcpyAsync, allocates: [2]}
  - {name: cudaMemcpy2D, allocates: [1, 3, 4, 5]}
  - {name: cudaMemcpy2DAsync, allocates: [1, 3, 4, 5]}
  - {name: cudaMemcpyPeerAsync, allocates: [4]}
  - {name: cudaMemset, allocates: [2]}
  - {name: cudaMemsetAsync, allocates: [2]}
  - {name: cudaMemPrefetchAsync, allocates: [1]}
  - {name: cudaOccupancyMaxActiveBlocksPerMultiprocessor, size: resource, ensures: "$0[0] <= 64"}
  - {name: cudaFuncGetAttributes, size: resource}
  # Many attributes are flags, and a minor version can be 0. The stand-in header numbers those that
  # are never 0 as CUDA does, for HIP too.
  - name: cudaDeviceGetAttribute
    size: resource
    ensures: >-
      $0[0] >= 1 || !($1 >= 1 && $1 <= 8 || $1 == 10 || $1 == 12 || $1 == 16 || $1 == 39
      || $1 == 75 || $1 == 81 || $1 == 82 || $1 == 97 || $1 == 106)
  - {name: hipLaunchKernelGGL, launches: 5}
  - {name: hipMalloc, allocates: [1]}
  - {name: hipMallocAsync, allocates: [1]}
  - {name: hipMallocManaged, allocates: [1]}
  - {name: hipHostMalloc, allocates: [1]}
  - {name: hipMemcpy, allocates: [2]}
  - {name: hipMemcpyAsync, allocates: [2]}
  - {name: hipMemset, allocates: [2]}
  - {name: hipMemsetAsync, allocates: [2]}
  - {name: hipOccupancyMaxActiveBlocksPerMultiprocessor, size: resource, ensures: "$0[0] <= 64"}
  - {name: hipFuncGetAttributes, size: resource}
  - {name: hipDeviceGetAttribute, returns: "cudaDeviceGetAttribute($0, $1, $2)"}
  - {name: curandSetPseudoRandomGeneratorSeed, ensures: "1"}
  - {name: clCreateBuffer, allocates: [2]}
  - {name: raw_pointer_cast, returns: $0}
  - {name: device_pointer_cast, returns: $0}
  - {name: device_vector::device_vector, allocates: [0]}
  - {name: device_vector::size, size: count}
  - {name: device_uvector::device_uvector, allocates: [0]}
  - {name: device_uvector::size, size: count}
  - {name: device_span::size, size: count}
  - {name: cuda::std::span::size, size: count}
  - {name: device_buffer::device_buffer, allocates: [0]}
