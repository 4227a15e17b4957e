# SYCL, with the device properties of Intel's extensions.
version: 1
assumed-bounds:
  max_work_group_size: 8192
  max_num_sub_groups: 8192
  max_compute_units: 8192
  "*max_sub_group_size*": 128
  gpu_eu_count: 4096
  gpu_eu_count_per_subslice: 64
  gpu_eu_simd_width: 64
  gpu_hw_threads_per_eu: 16
functions:
  - {name: "sycl::range::operator[]", returns: "$this.at[$0]"}
  - {name: "sycl::id::operator[]", returns: "$this.at[$0]"}
  - {name: sycl::vec::x, returns: $this.x_}
  - {name: sycl::vec::y, returns: $this.y_}
  - {name: sycl::vec::z, returns: $this.z_}
  - {name: sycl::vec::w, returns: $this.w_}
  # Local memory is too small for an offset to wrap.
  - {name: "sycl::local_accessor::operator[]", ensures: "1"}
  - {name: sycl::group_broadcast, returns: in_another_lane($1)}
  - {name: sycl::select_from_group, returns: in_another_lane($1)}
  - {name: sycl::shift_group_left, returns: in_another_lane($1)}
  - {name: sycl::shift_group_right, returns: in_another_lane($1)}
  - {name: sycl::permute_group_by_xor, returns: in_another_lane($1)}
  - {name: sycl::malloc_device, allocates: [0]}
  - {name: sycl::malloc_shared, allocates: [0]}
  - {name: sycl::malloc_host, allocates: [0]}
  - {name: sycl::queue::memcpy, allocates: [2]}
  - {name: sycl::queue::memset, allocates: [2]}
  - {name: sycl::queue::copy, allocates: [2]}
  - {name: sycl::queue::fill, allocates: [2]}
  - {name: sycl::handler::memcpy, allocates: [2]}
  - {name: sycl::handler::memset, allocates: [2]}
  - {name: sycl::handler::copy, allocates: [2]}
  - {name: sycl::handler::fill, allocates: [2]}
