// What a kernel's own headers gave it. The macros of the C library were expanded when it was cut
// out.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#ifdef __CUDACC_RTC__
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long long;
using uint64_t = unsigned long long;
using intptr_t = int64_t;
using uintptr_t = uint64_t;
using ssize_t = long;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;

#define __null 0
#define __extension__
#if __CUDACC_VER_MAJOR__ < 12
template <typename T>
__device__ T* widthlint_address_of(T& object) {
  return reinterpret_cast<T*>(&const_cast<char&>(reinterpret_cast<const volatile char&>(object)));
}
#define __builtin_addressof widthlint_address_of
#define __builtin_bit_cast(Type, bits) __int_as_float(bits)
#endif
#define __builtin_inff() __builtin_bit_cast(float, 0x7f800000)
#define __builtin_huge_valf() __builtin_inff()
#define __builtin_huge_val() double(__builtin_inff())
#define __builtin_nanf(tag) __builtin_bit_cast(float, 0x7fc00000)
#define __assert_fail(...) __trap()
#else
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>
#endif

// Only the sizes of these bear on an offset.
using __hip_bfloat16 = __nv_bfloat16;
namespace c10 {
using Half = __half;
using BFloat16 = __nv_bfloat16;
}  // namespace c10
namespace at {
using namespace c10;
}
