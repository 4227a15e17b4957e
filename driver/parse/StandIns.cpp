#include "driver/parse/StandIns.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using enum StandIn::Use;

struct Family {
  StringRef headers;  ///< A final `*` matches anything.
  StandIn standIn;
};

constexpr Family kFamilies[] = {
    {"cuda_runtime.h cuda_runtime_api.h cuda_device_runtime_api.h device_launch_parameters.h "
     "device_functions.h device_atomic_functions.h math_functions.h vector_types.h "
     "vector_functions.h driver_types.h builtin_types.h host_defines.h sm_*",
     {"cuda_runtime.h", Always}},
    {"cuda_fp16.h cuda_fp16.hpp cuda_bf16.h cuda_bf16.hpp cuda_fp8.h cuda_fp6.h cuda_fp4.h",
     {"cuda_floats.h", Always}},
    {"hip/*", {"hip_runtime.h", Always}},
};

bool matches(StringRef patterns, StringRef text) {
  return llvm::any_of(llvm::split(patterns, ' '), [&](StringRef pattern) {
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
  if (matches("at::* c10::* torch::* cub::* hipcub::* thrust::* cuda::* cooperative_groups::* "
              "cg::* nvcuda::* wmma::* __builtin_amdgcn_* __nv* __hip* __h* __float* __bfloat* "
              "__low* __v* __pipeline_* curand* CU_* CUDART_* PYBIND11_MODULE TORCH_LIBRARY* "
              "tex1D* tex2D* tex3D* surf1D* surf2D* surf3D*",
              name))
    return true;
  return (name.consume_front("cuda") || name.consume_front("hip") || name.consume_front("cu")) &&
         !name.empty() && llvm::isUpper(name.front());
}

}  // namespace widthlint
