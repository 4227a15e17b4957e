// <cmath> and <math.h>, whose real forms declare each function for a dozen types.
#pragma once
#include "traits.h"

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN FP_ILOGB0

typedef float float_t;
typedef double double_t;

#define __WL_IN_STD(name) namespace std { using ::name; using ::name##f; }
#define __WL_MATH(name, R, Float, Double)                                    \
  extern "C" R(double) name Double noexcept;                                 \
  extern "C" R(float) name##f Float noexcept;                                \
  R(float) name Float;
#define __WL_REAL(T) T
#define __WL_INT(T) int
#define __WL_LONG(T) long
#define __WL_LONG_LONG(T) long long
// Integers and mixed arguments are computed as `double`.
#define __WL_MATH1(name, R)                                                  \
  __WL_MATH(name, R, (float), (double))                                      \
  R(long double) name(long double);                                          \
  template <class T, __WL_REQUIRES(__is_integral(T))> R(double) name(T);     \
  __WL_IN_STD(name)
#define __WL_UNARY(name) __WL_MATH1(name, __WL_REAL)
#define __WL_BINARY(name)                                                                  \
  __WL_MATH(name, __WL_REAL, (float, float), (double, double))                             \
  template <class A, class B, __WL_REQUIRES(__is_arithmetic(A) && __is_arithmetic(B))>     \
  double name(A, B);                                                                       \
  __WL_IN_STD(name)
#define __WL_WITH(name, Parameters)                                        \
  __WL_MATH(name, __WL_REAL, Parameters(float), Parameters(double))        \
  long double name Parameters(long double);                                \
  __WL_IN_STD(name)
#define __WL_THREE(T) (T, T, T)
#define __WL_EXPONENT(T) (T, int)
#define __WL_GIVES_EXPONENT(T) (T, int*)
#define __WL_GIVES_PART(T) (T, T*)

extern "C++" {
__WL_UNARY(sqrt) __WL_UNARY(cbrt) __WL_UNARY(exp) __WL_UNARY(exp2) __WL_UNARY(exp10)
__WL_UNARY(expm1) __WL_UNARY(log) __WL_UNARY(log2) __WL_UNARY(log10) __WL_UNARY(log1p)
__WL_UNARY(logb) __WL_UNARY(sin) __WL_UNARY(cos) __WL_UNARY(tan) __WL_UNARY(asin) __WL_UNARY(acos)
__WL_UNARY(atan) __WL_UNARY(sinh) __WL_UNARY(cosh) __WL_UNARY(tanh) __WL_UNARY(asinh)
__WL_UNARY(acosh) __WL_UNARY(atanh) __WL_UNARY(erf) __WL_UNARY(erfc) __WL_UNARY(lgamma)
__WL_UNARY(tgamma) __WL_UNARY(fabs) __WL_UNARY(floor) __WL_UNARY(ceil) __WL_UNARY(trunc)
__WL_UNARY(round) __WL_UNARY(rint) __WL_UNARY(nearbyint) __WL_MATH1(ilogb, __WL_INT)
__WL_MATH1(lround, __WL_LONG) __WL_MATH1(lrint, __WL_LONG) __WL_MATH1(llround, __WL_LONG_LONG)
__WL_MATH1(llrint, __WL_LONG_LONG)
__WL_BINARY(pow) __WL_BINARY(atan2) __WL_BINARY(hypot) __WL_BINARY(fmod) __WL_BINARY(remainder)
__WL_BINARY(fmax) __WL_BINARY(fmin) __WL_BINARY(fdim) __WL_BINARY(copysign) __WL_BINARY(nextafter)
__WL_WITH(fma, __WL_THREE) __WL_WITH(ldexp, __WL_EXPONENT) __WL_WITH(scalbn, __WL_EXPONENT)
__WL_WITH(frexp, __WL_GIVES_EXPONENT) __WL_WITH(modf, __WL_GIVES_PART)
template <class T, __WL_REQUIRES(__is_integral(T))> double ldexp(T, int);
template <class A, class B, class C,
          __WL_REQUIRES(__is_arithmetic(A) && __is_arithmetic(B) && __is_arithmetic(C))>
double fma(A, B, C);
extern "C" double nan(const char*) noexcept;
extern "C" float nanf(const char*) noexcept;
extern "C" void sincos(double, double*, double*) noexcept;
extern "C" void sincosf(float, float*, float*) noexcept;
extern "C" int abs(int) noexcept;
long abs(long);
long long abs(long long);
float abs(float);
double abs(double);
long double abs(long double);

#define __WL_CLASSIFY(R, name)                                         \
  R name(float);                                                       \
  R name(double);                                                      \
  R name(long double);                                                 \
  template <class T, __WL_REQUIRES(__is_integral(T))> R name(T);       \
  namespace std { using ::name; }
__WL_CLASSIFY(bool, isnan) __WL_CLASSIFY(bool, isinf) __WL_CLASSIFY(bool, isfinite)
__WL_CLASSIFY(bool, isnormal) __WL_CLASSIFY(bool, signbit) __WL_CLASSIFY(int, fpclassify)

namespace std {
using ::abs; using ::fma; using ::ldexp; using ::nan; using ::nanf;
}
}
