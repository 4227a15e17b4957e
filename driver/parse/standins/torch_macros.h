// PyTorch's checks, loops and dispatch.
#pragma once

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_ALWAYS_INLINE inline
#define C10_RESTRICT __restrict
#define C10_LAUNCH_BOUNDS_1(...)
#define C10_LAUNCH_BOUNDS_2(...)
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE warpSize
#define TORCH_API

// Bindings hold no index arithmetic, and a template lets them name anything.
#define PYBIND11_MODULE(name, module) template <class Module> void __wl_bind(Module& module)
#ifdef __cplusplus
// Without it, a binding that has `"cols"_a = 8` would be dropped as a whole.
struct __wl_keyword {
  template <class Value> __wl_keyword operator=(Value&&) const;
};
__wl_keyword operator""_a(const char*, decltype(sizeof 0));
#endif
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(name, key, module) template <class Module> void __wl_##key(Module& module)

#define TORCH_CHECK(condition, ...) \
  if (!(condition)) {               \
    abort();                        \
  }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define CUDA_KERNEL_ASSERT TORCH_CHECK
#define AT_CHECK TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define AT_ERROR(...) abort()
#define TORCH_WARN(...)
#define C10_CUDA_CHECK(...) (void)(__VA_ARGS__)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() (void)0

// Counts in 64 bits by a step that has 32, and hands the body a copy of the given type.
#define CUDA_KERNEL_LOOP_TYPE(i, n, Index)                                                \
  for (int64_t __wl_##i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; __wl_##i < (n); \
       __wl_##i += blockDim.x * gridDim.x)                                                \
    if (Index i = __wl_##i; true)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)

// One element type stands for a whole family; both index types run.
#define __WL_DISPATCH(T, type, name, ...) \
  [&] {                                   \
    using scalar_t = T;                   \
    return __VA_ARGS__();                 \
  }()
#define __WL_FLOATS(...) __WL_DISPATCH(float, __VA_ARGS__)
#define __WL_FLOATS_AND(a, ...) __WL_FLOATS(__VA_ARGS__)
#define __WL_FLOATS_AND2(a, b, ...) __WL_FLOATS(__VA_ARGS__)
#define __WL_FLOATS_AND3(a, b, c, ...) __WL_FLOATS(__VA_ARGS__)
#define __WL_FLOATS_AND4(a, b, c, d, ...) __WL_FLOATS(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES __WL_FLOATS
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF __WL_FLOATS
#define AT_DISPATCH_FLOATING_TYPES_AND __WL_FLOATS_AND
#define AT_DISPATCH_FLOATING_TYPES_AND2 __WL_FLOATS_AND2
#define AT_DISPATCH_FLOATING_TYPES_AND3 __WL_FLOATS_AND3
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES __WL_FLOATS
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1 __WL_FLOATS_AND
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2 __WL_FLOATS_AND2
#define AT_DISPATCH_ALL_TYPES __WL_FLOATS
#define AT_DISPATCH_ALL_TYPES_AND __WL_FLOATS_AND
#define AT_DISPATCH_ALL_TYPES_AND2 __WL_FLOATS_AND2
#define AT_DISPATCH_ALL_TYPES_AND3 __WL_FLOATS_AND3
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX __WL_FLOATS
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND __WL_FLOATS_AND
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 __WL_FLOATS_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 __WL_FLOATS_AND3
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4 __WL_FLOATS_AND4
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __WL_DISPATCH(::c10::Half, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __WL_DISPATCH(int, __VA_ARGS__)

#define AT_DISPATCH_SWITCH(type, name, ...) \
  [&] {                                     \
    switch (::c10::ScalarType(type)) {      \
      __VA_ARGS__                           \
      default: abort();                     \
    }                                       \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(tag, alias, ...)  \
  case tag: {                                             \
    using alias = typename ::c10::__wl_scalar<tag>::type; \
    return __VA_ARGS__();                                 \
  }
#define AT_DISPATCH_CASE(tag, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(tag, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                                          \
  AT_DISPATCH_SWITCH(type, name,                                                          \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)   \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))
