// The mathematical functions of SYCL, Metal and Kokkos, for inclusion in a namespace.

template <class A, class B> auto min(A a, B b) -> __remove_cvref(decltype(true ? a : b));
template <class A, class B> auto max(A a, B b) -> __remove_cvref(decltype(true ? a : b));
template <class T, class Low, class High> T clamp(T, Low, High);

#define __WL_LIKE_FIRST(name) template <class T, class... More> T name(T, More...);
#define __WL_REAL_FUNCTIONS \
  __WL_LIKE_FIRST(exp) __WL_LIKE_FIRST(exp2) __WL_LIKE_FIRST(exp10) __WL_LIKE_FIRST(log) \
  __WL_LIKE_FIRST(log2) __WL_LIKE_FIRST(log10) __WL_LIKE_FIRST(sqrt) __WL_LIKE_FIRST(rsqrt) \
  __WL_LIKE_FIRST(pow) __WL_LIKE_FIRST(powr) __WL_LIKE_FIRST(sin) __WL_LIKE_FIRST(cos) \
  __WL_LIKE_FIRST(tan) __WL_LIKE_FIRST(asin) __WL_LIKE_FIRST(acos) __WL_LIKE_FIRST(atan) \
  __WL_LIKE_FIRST(atan2) __WL_LIKE_FIRST(sinh) __WL_LIKE_FIRST(cosh) __WL_LIKE_FIRST(tanh) \
  __WL_LIKE_FIRST(asinh) __WL_LIKE_FIRST(acosh) __WL_LIKE_FIRST(atanh) __WL_LIKE_FIRST(sinpi) \
  __WL_LIKE_FIRST(cospi) __WL_LIKE_FIRST(fabs) __WL_LIKE_FIRST(fmax) __WL_LIKE_FIRST(fmin) \
  __WL_LIKE_FIRST(fma) __WL_LIKE_FIRST(fmod) __WL_LIKE_FIRST(floor) __WL_LIKE_FIRST(ceil) \
  __WL_LIKE_FIRST(round) __WL_LIKE_FIRST(rint) __WL_LIKE_FIRST(trunc) __WL_LIKE_FIRST(divide) \
  __WL_LIKE_FIRST(copysign) __WL_LIKE_FIRST(ldexp) __WL_LIKE_FIRST(abs)
__WL_REAL_FUNCTIONS
__WL_LIKE_FIRST(popcount) __WL_LIKE_FIRST(clz) __WL_LIKE_FIRST(ctz) __WL_LIKE_FIRST(sign)
__WL_LIKE_FIRST(mix) __WL_LIKE_FIRST(step) __WL_LIKE_FIRST(mul_hi)
template <class T> bool isnan(T);
template <class T> bool isinf(T);
template <class T> bool isfinite(T);
template <class T> bool signbit(T);
