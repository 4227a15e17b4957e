// PyTorch's streams and device properties for SYCL.
#pragma once
#include "sycl.h"
#include "torch.h"

namespace c10::xpu {

struct __attribute__((annotate("widthlint.resources"))) DeviceProp {
  size_t __WL_LIMIT(max_work_group_size), __WL_LIMIT(local_mem_size);
  uint32_t __WL_LIMIT(max_compute_units), __WL_LIMIT(max_num_sub_groups), __WL_LIMIT(gpu_eu_count),
      __WL_LIMIT(gpu_eu_count_per_subslice), __WL_LIMIT(gpu_eu_simd_width),
      __WL_LIMIT(gpu_hw_threads_per_eu);
  std::vector<size_t> sub_group_sizes;
};

struct XPUStream {
  ::sycl::queue& queue() const;
  operator ::sycl::queue&() const;
};
XPUStream getCurrentXPUStream(DeviceIndex = -1);
DeviceIndex current_device();
::sycl::device& get_raw_device(DeviceIndex);
::sycl::context& get_device_context();

}  // namespace c10::xpu

namespace at::native {
template <class To, class From> To safe_downcast(From);
}

namespace at::xpu {
using namespace c10::xpu;
DeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(DeviceIndex);
}  // namespace at::xpu
