#include "driver/parse/StandIns.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using enum StandIn::Use;

struct Family {
  StringRef headers;  ///< A final `*` matches anything, and `**` anything without a dot.
  StandIn standIn;
};

constexpr Family kFamilies[] = {
    {"cuda_runtime.h cuda_runtime_api.h cuda_device_runtime_api.h device_launch_parameters.h "
     "device_functions.h device_atomic_functions.h math_functions.h vector_types.h "
     "vector_functions.h driver_types.h builtin_types.h host_defines.h sm_* "
     "crt/* texture_types.h surface_types.h device_types.h",
     {"cuda_runtime.h", Always}},
    {"cuda_fp16.h cuda_fp16.hpp cuda_bf16.h cuda_bf16.hpp cuda_fp8.h cuda_fp6.h cuda_fp4.h",
     {"cuda_floats.h", Always}},
    {"hip/*", {"hip_runtime.h", Always}},
    {"cooperative_groups*", {"cooperative_groups.h", Always}},
    {"nlohmann/json.hpp nlohmann/json_fwd.hpp", {"json.h", Always}},
    {"mma.h cuda_pipeline* cuda_awbarrier* curand_kernel.h nvtx3/* nvToolsExt*",
     {std::nullopt, Always}},
    {"cub/* hipcub/*", {"cub.h", UnlessCopied}},
    {"thrust/*", {"thrust.h", UnlessCopied}},
    {"cuda/std/mdspan cuda/mdspan", {"mdspan.h", UnlessCopied}},
    {"cuda/std/* cuda/** nv/target", {"libcudacxx.h", UnlessCopied}},
    {"sycl/* CL/sycl* sycl.hpp", {"sycl.h", Always}},
    {"Kokkos_Core.hpp Kokkos_Core_fwd.hpp Kokkos_Macros.hpp Kokkos_View.hpp", {"kokkos.h", Always}},
    {"Kokkos_*", {"kokkos.h", AsLastResort, true}},
    {"metal_* simd/simd.h", {std::nullopt, AsLastResort}},
    {"CL/cl.h CL/opencl.h OpenCL/cl.h OpenCL/opencl.h", {"opencl.h", AsLastResort}},
    {"cupy/*", {"cupy.h", AsLastResort}},
    {"ATen/xpu/* c10/xpu/*", {"torch_xpu.h", WithoutTorch, true}},
    {"torch/* ATen/* c10/* THC/* TH/*", {"torch.h", WithoutTorch, true}},
    {"cutlass/* cute/*", {"cutlass.h", AsLastResort, true}},
    {"rmm/*", {"rmm.h", AsLastResort, true}},
    {"ck/* ck_tile/*", {"composable_kernel.h", AsLastResort, true}},
    {"cuda.h cudaTypedefs.h cuda_profiler_api.h math_constants.h library_types.h omp.h",
     {std::nullopt, AsLastResort}},
    {"assert.h math.h stdio.h stdlib.h string.h", {"c_library.h", AsLastResort}},
};

bool matches(StringRef patterns, StringRef text) {
  return llvm::any_of(llvm::split(patterns, ' '), [&](StringRef pattern) {
    if (pattern.consume_back("**")) return text.starts_with(pattern) && !text.contains('.');
    return pattern.consume_back("*") ? text.starts_with(pattern) : text == pattern;
  });
}

}  // namespace

const StandIn* findStandIn(StringRef spelling) {
  for (const Family& family : kFamilies)
    if (matches(family.headers, spelling)) return &family.standIn;
  return nullptr;
}

bool belongsToStandIn(StringRef name) {
  // Intrinsics start with two underscores; macros that stand for keywords end with them too.
  if (name.starts_with("__")) return !name.ends_with("__");
  if (matches(
          "cub cub::* hipcub hipcub::* thrust::* cooperative_groups::* nvcuda* wmma::* nvtx* NVTX* "
          "sycl::* Kokkos::* metal::* CL_* "
          "nlohmann::* NLOHMANN_* cuda::* py::* pybind11* make_bfloat162 h2* hexp hlog hsqrt "
          "hrsqrt hrcp curand* CU_* "
          "CUDART_* CUDA_R_* omp_* tex1D* tex2D* tex3D* surf1D* surf2D* surf3D* "
          "DeviceRadixSort::* DeviceSegmented* DeviceScan::* DeviceReduce::* DeviceSelect::*",
          name))
    return true;
  return (name.consume_front("cuda") || name.consume_front("hip") || name.consume_front("cu")) &&
         !name.empty() && llvm::isUpper(name.front());
}

}  // namespace widthlint
