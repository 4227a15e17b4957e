# The algorithms of the standard library ([numeric.ops]), Thrust (thrust/iterator, reduce.h, scan.h),
# libcu++ (cuda/__iterator) and CUB (cub/iterator, cub/device/device_scan.cuh). Most names have no
# scope, since the headers may be missing.
version: 1
functions:
  - {name: thrust::make_counting_iterator, returns: counting_from($0)}
  - {name: make_counting_iterator, arguments: 1, returns: counting_from($0)}
  - {name: counting_iterator::counting_iterator, assigns: {$this: counting_from($0)}}
  - {name: CountingInputIterator::CountingInputIterator, assigns: {$this: counting_from($0)}}
  - {name: thrust::make_transform_iterator, returns: "mapped_by($0, $1)"}
  - {name: make_transform_iterator, arguments: 2, returns: "mapped_by($0, $1)"}
  - {name: transform_iterator::transform_iterator, assigns: {$this: "mapped_by($0, $1)"}}
  - {name: TransformInputIterator::TransformInputIterator, assigns: {$this: "mapped_by($0, $1)"}}
  - {name: proclaim_return_type, arguments: 1, returns: $0}
  - {name: tabulate, returns: hands_out_positions()}
  # The accumulator has the type of the initial value, whatever the items are.
  - {name: accumulate, arguments: [3, 4], returns: total_in_type_of($2)}
  - {name: reduce, returns: reduces_range()}
  - {name: transform_reduce, returns: reduces_range()}
  - {name: inner_product, returns: reduces_range()}
  # Without an initial value it has the type of the input's items, and never that of the output's.
  - {name: exclusive_scan, returns: scans_range()}
  - {name: inclusive_scan, returns: scans_range()}
  - {name: transform_exclusive_scan, returns: scans_range()}
  - {name: transform_inclusive_scan, returns: scans_range()}
  - {name: partial_sum, returns: scans_range()}
  - {name: ExclusiveSum, arguments: [5, 6], returns: "scans_into($2, $3)"}
  - {name: InclusiveSum, arguments: [5, 6], returns: "scans_into($2, $3)"}
  # Only a project that holds Thrust's source needs these: a library's body is not followed.
  - {name: thrust::for_each, returns: walks_range()}
  - {name: thrust::for_each_n, returns: walks_range()}
  - {name: thrust::transform, returns: walks_range()}
  # cub/device/device_segmented_reduce.cuh: the input, the number of segments, their starts and ends.
  - name: DeviceSegmentedReduce::Reduce
    returns: walks_segments($2, $4, $5, $6)
    assigns: {$1: storage_bytes()}
  - name: DeviceSegmentedReduce::Sum
    returns: walks_segments($2, $4, $5, $6)
    assigns: {$1: storage_bytes()}
  - name: DeviceSegmentedReduce::Min
    returns: walks_segments($2, $4, $5, $6)
    assigns: {$1: storage_bytes()}
  - name: DeviceSegmentedReduce::Max
    returns: walks_segments($2, $4, $5, $6)
    assigns: {$1: storage_bytes()}
  - name: DeviceSegmentedReduce::ArgMin
    returns: walks_segments($2, $4, $5, $6)
    assigns: {$1: storage_bytes()}
  - name: DeviceSegmentedReduce::ArgMax
    returns: walks_segments($2, $4, $5, $6)
    assigns: {$1: storage_bytes()}
