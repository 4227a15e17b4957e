// What Metal's compiler and <metal_stdlib> declare, as far as it bears on types and offsets.
#pragma once
#pragma GCC system_header

#define __METAL_VERSION__ 320
#define __METAL_MACOS__ 1
#define __HAVE_BFLOAT__ 1
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#define METAL_FUNC inline
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF INFINITY
#define MAXFLOAT FLT_MAX
#define HALF_MAX 65504.0f
#define MAXHALF HALF_MAX
#define M_SQRT1_2_F 0.7071068f
#define M_2_SQRTPI_F 1.1283792f
#define __METAL_FAST_MATH__ 1
#define __METAL_PRECISE_MATH__ 0
#define __METAL_MAYBE_FAST_MATH__ 1
#define M_PI_F 3.1415927f
#define M_LN2_F 0.6931472f
#define M_LOG2E_F 1.442695f
#define M_SQRT2_F 1.4142135f
#define assert(...) ((void)0)

typedef _Float16 half;
typedef __bf16 bfloat;
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;

namespace metal {
inline namespace __wl_model {

#include "short_vectors.h"
__WL_VECTORS_OF(half, half) __WL_VECTORS_OF(bfloat, bfloat) __WL_VECTORS_OF(bool, bool)
__WL_VECTORS_OF(packed_float, float) __WL_VECTORS_OF(packed_half, half)
__WL_VECTORS_OF(packed_int, int) __WL_VECTORS_OF(packed_uint, uint)
__WL_VECTORS_OF(packed_uchar, uchar) __WL_VECTORS_OF(packed_char, signed char)
__WL_VECTORS_OF(packed_ushort, ushort) __WL_VECTORS_OF(packed_short, short)
template <class T, int N>
using packed_vec = vec<T, N>;

#include "device_math.h"
namespace fast {
__WL_REAL_FUNCTIONS
using __wl_model::min, __wl_model::max;
}
namespace precise {
__WL_REAL_FUNCTIONS
using __wl_model::min, __wl_model::max;
}
template <class T, class B, class Test> T select(T, B, Test);
template <class T, int N> T dot(vec<T, N>, vec<T, N>);
template <class T> bool all(T);
template <class T> bool any(T);
template <class To, class From> To as_type(From);
__WL_LIKE_FIRST(saturate) __WL_LIKE_FIRST(fract) __WL_LIKE_FIRST(mulhi) __WL_LIKE_FIRST(extract_bits)
__WL_LIKE_FIRST(simd_sum) __WL_LIKE_FIRST(simd_product) __WL_LIKE_FIRST(simd_max)
__WL_LIKE_FIRST(simd_min) __WL_LIKE_FIRST(simd_and) __WL_LIKE_FIRST(simd_or) __WL_LIKE_FIRST(simd_xor)
__WL_LIKE_FIRST(simd_all) __WL_LIKE_FIRST(simd_any) __WL_LIKE_FIRST(quad_sum)
__WL_LIKE_FIRST(simd_broadcast) __WL_LIKE_FIRST(simd_broadcast_first) __WL_LIKE_FIRST(simd_shuffle)
__WL_LIKE_FIRST(simd_shuffle_up) __WL_LIKE_FIRST(simd_shuffle_down) __WL_LIKE_FIRST(simd_shuffle_xor)
__WL_LIKE_FIRST(simd_shuffle_and_fill_up) __WL_LIKE_FIRST(simd_shuffle_and_fill_down)
__WL_LIKE_FIRST(simd_prefix_inclusive_sum) __WL_LIKE_FIRST(simd_prefix_exclusive_sum)
__WL_LIKE_FIRST(simd_prefix_inclusive_product) __WL_LIKE_FIRST(simd_prefix_exclusive_product)

enum mem_flags { mem_none, mem_device, mem_threadgroup, mem_texture = 4 };
void threadgroup_barrier(int flags), simdgroup_barrier(int flags);

template <class T, int Columns, int Rows = Columns>
struct matrix {
  matrix() = default;
  template <class... Parts> matrix(Parts...);
  vec<T, Rows>& operator[](int) const;
  template <class Other> matrix operator*(Other) const;
  matrix operator+(matrix) const, &operator+=(matrix), &operator*=(T);
  T elements[Columns * Rows];
};
#define __WL_MATRICES(T, columns) \
  using T##columns##x2 = matrix<T, columns, 2>; \
  using T##columns##x3 = matrix<T, columns, 3>; \
  using T##columns##x4 = matrix<T, columns, 4>;
__WL_MATRICES(float, 2) __WL_MATRICES(float, 3) __WL_MATRICES(float, 4)
__WL_MATRICES(half, 2) __WL_MATRICES(half, 3) __WL_MATRICES(half, 4)

template <class T, int Columns, int Rows = Columns>
struct simdgroup_matrix {
  simdgroup_matrix() = default;
  simdgroup_matrix(T);
  vec<T, Columns * Rows>& thread_elements() const;
};
using simdgroup_float8x8 = simdgroup_matrix<float, 8>;
using simdgroup_half8x8 = simdgroup_matrix<half, 8>;
using simdgroup_bfloat8x8 = simdgroup_matrix<bfloat, 8>;
template <class T, int Columns, int Rows = Columns, class Value>
simdgroup_matrix<T, Columns, Rows> make_filled_simdgroup_matrix(Value);
template <class Matrix, class T>
void simdgroup_load(Matrix&, const T*, ulong row = 8, ulong2 origin = 0, bool isTransposed = false);
template <class Matrix, class T>
void simdgroup_store(Matrix, T*, ulong row = 8, ulong2 origin = 0, bool isTransposed = false);
template <class Result, class... Operands> void simdgroup_multiply(Result&, Operands...);
template <class Result, class... Operands> void simdgroup_multiply_accumulate(Result&, Operands...);

enum memory_order { memory_order_relaxed, memory_order_seq_cst };
template <class T>
struct atomic { T value; };
using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;
using atomic_ulong = atomic<ulong>;
using atomic_float = atomic<float>;
using atomic_bool = atomic<bool>;
#define __WL_ATOMIC(name) \
  template <class T, class... More> T atomic_##name##_explicit(const volatile atomic<T>*, More...);
__WL_ATOMIC(load) __WL_ATOMIC(store) __WL_ATOMIC(exchange) __WL_ATOMIC(compare_exchange_weak)
__WL_ATOMIC(fetch_add) __WL_ATOMIC(fetch_sub) __WL_ATOMIC(fetch_min) __WL_ATOMIC(fetch_max)
__WL_ATOMIC(fetch_and) __WL_ATOMIC(fetch_or) __WL_ATOMIC(fetch_xor)

template <class T, size_t N>
struct array {
  T& operator[](size_t) const;
  T items[N];
};

template <class T>
struct numeric_limits {
  static constexpr T max() {
    if constexpr (__is_integral(T)) return __is_signed(T) ? T(~0UL >> (65 - 8 * sizeof(T))) : T(~0UL);
    else return T(FLT_MAX);
  }
  static constexpr T lowest() {
    if constexpr (__is_integral(T)) return __is_signed(T) ? T(-max() - 1) : T(0);
    else return T(-FLT_MAX);
  }
  static constexpr T min() { return __is_integral(T) ? lowest() : T(FLT_MIN); }
  static constexpr T epsilon() { return T(FLT_EPSILON); }
  static constexpr T infinity() { return max(); }
  static constexpr T quiet_NaN() { return T(); }
  static constexpr bool has_infinity = !__is_integral(T), has_quiet_NaN = has_infinity;
};

template <class T, T Value>
struct integral_constant {
  static constexpr T value = Value;
  constexpr operator T() const { return Value; }
};
template <bool Value>
using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
#define __WL_TRAIT(name) \
  template <class T> struct name : bool_constant<__##name(T)> {}; \
  template <class T> constexpr bool name##_v = __##name(T);
__WL_TRAIT(is_integral) __WL_TRAIT(is_floating_point) __WL_TRAIT(is_signed) __WL_TRAIT(is_unsigned)
__WL_TRAIT(is_arithmetic) __WL_TRAIT(is_pointer)
#define __WL_RELATION(name) \
  template <class A, class B> struct name : bool_constant<__##name(A, B)> {}; \
  template <class A, class B> constexpr bool name##_v = __##name(A, B);
__WL_RELATION(is_same) __WL_RELATION(is_convertible)
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool Holds, class T = void> using enable_if_t = typename enable_if<Holds, T>::type;
template <bool, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool Holds, class A, class B> using conditional_t = typename conditional<Holds, A, B>::type;
template <class T> struct remove_cv { using type = __remove_cv(T); };
template <class T> using remove_cv_t = __remove_cv(T);
template <class T> using remove_reference_t = __remove_reference_t(T);
template <class T> using remove_addrspace_t = T;
template <class T> using make_unsigned_t = __make_unsigned(T);
template <class T> using uniform = T;
template <class T> constexpr T make_uniform(T value) { return value; }

}  // namespace __wl_model
}  // namespace metal

// The vector types need no header.
#define __WL_BUILT_IN(name) using metal::name##2, metal::name##3, metal::name##4;
__WL_BUILT_IN(char) __WL_BUILT_IN(uchar) __WL_BUILT_IN(short) __WL_BUILT_IN(ushort) __WL_BUILT_IN(int)
__WL_BUILT_IN(uint) __WL_BUILT_IN(long) __WL_BUILT_IN(ulong) __WL_BUILT_IN(float) __WL_BUILT_IN(half)
using metal::as_type;
