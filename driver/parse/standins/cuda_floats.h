// The small floating-point types. Only their sizes bear on an offset.
#pragma once
#include "cuda_runtime.h"

#ifdef __cplusplus
#define __WL_OPERATOR(T, op)                   \
  friend T operator op(const T&, const T&);    \
  friend T& operator op##=(T&, const T&);
#define __WL_SCALAR(T, Bits)                                                          \
  struct T {                                                                          \
    Bits __x;                                                                         \
    T() = default;                                                                    \
    constexpr T(float) : __x() {}                                                     \
    operator float() const;                                                           \
    operator float() const volatile;                                                  \
    T& operator+=(float), &operator-=(float), &operator*=(float), &operator/=(float); \
  };
#define __WL_PAIR(T, Half)                                                             \
  struct __align__(4) T {                                                              \
    Half x, y;                                                                         \
    T() = default;                                                                     \
    constexpr T(const Half& x, const Half& y) : x(x), y(y) {}                          \
    __WL_OPERATOR(T, +) __WL_OPERATOR(T, -) __WL_OPERATOR(T, *) __WL_OPERATOR(T, /)    \
  };

__WL_SCALAR(__half, unsigned short)
__WL_SCALAR(__nv_bfloat16, unsigned short)
__WL_SCALAR(__nv_fp8_e4m3, unsigned char)
__WL_SCALAR(__nv_fp8_e5m2, unsigned char)
__WL_SCALAR(__nv_fp8_e8m0, unsigned char)
__WL_SCALAR(__nv_fp6_e2m3, unsigned char)
__WL_SCALAR(__nv_fp6_e3m2, unsigned char)
__WL_SCALAR(__nv_fp4_e2m1, unsigned char)
__WL_PAIR(__half2, __half)
__WL_PAIR(__nv_bfloat162, __nv_bfloat16)
struct __half_raw {
  unsigned short x;
  operator float() const;
};
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __nv_bfloat16 nv_bfloat16, __hip_bfloat16;
typedef __nv_bfloat162 nv_bfloat162, __hip_bfloat162;
typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;

float __half2float(half), __bfloat162float(nv_bfloat16), __low2float(half2), __high2float(half2);
half __float2half(float), __float2half_rn(float), __low2half(half2), __high2half(half2);
half2 make_half2(half, half), __halves2half2(half, half), __half2half2(half),
    __float2half2_rn(float), __floats2half2_rn(float, float), __float22half2_rn(float2);
float2 __half22float2(half2), __bfloat1622float2(nv_bfloat162);
nv_bfloat16 __float2bfloat16(float), __float2bfloat16_rn(float);
nv_bfloat162 __floats2bfloat162_rn(float, float), __float22bfloat162_rn(float2);
int __half2int_rn(half);
half __int2half_rn(int);
unsigned short __half_as_short(half), __half_as_ushort(half), __bfloat16_as_ushort(nv_bfloat16);
#define __WL_ARITHMETIC(T) \
  T __hneg(T), __hadd(T, T), __hsub(T, T), __hmul(T, T), __hdiv(T, T), __hmax(T, T), __hfma(T, T, T);
__WL_ARITHMETIC(half)
__WL_ARITHMETIC(nv_bfloat16)
#endif
