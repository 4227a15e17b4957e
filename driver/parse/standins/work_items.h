// What the stand-ins for SYCL and Kokkos share.
#pragma once
#include <stddef.h>
#include <stdint.h>

inline namespace __wl_model {

// The front end answers these from the launch that the code runs in.
struct __wl_work_item {
  size_t get_group(int) const, get_group_range(int) const;
  size_t get_local_linear_id() const, get_local_linear_range() const;
};

}  // namespace __wl_model
