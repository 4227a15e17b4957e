// For machines without C and C++ headers: the least that index arithmetic needs.
#pragma once
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#ifndef assert
__attribute__((noreturn)) void __wl_assertion_failed(void);
#define assert(...) ((__VA_ARGS__) ? (void)0 : __wl_assertion_failed())
#endif

#if !__has_include(<features.h>)
__attribute__((noreturn)) void abort(void), exit(int);
void *malloc(size_t size), *calloc(size_t count, size_t size), free(void*);
void *memcpy(void* to, const void* from, size_t size), *memset(void* to, int value, size_t size);
int printf(const char*, ...), abs(int);
float sqrtf(float), expf(float), logf(float), fabsf(float), fmaxf(float, float),
    fminf(float, float), floorf(float), ceilf(float), powf(float, float), tanhf(float);
double sqrt(double), exp(double), log(double), fabs(double), floor(double), ceil(double);
#endif

#ifdef __cplusplus
namespace std {

using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t;
using ::size_t, ::ptrdiff_t, ::intptr_t, ::uintptr_t;

template <class T>
class initializer_list {
  const T* first;
  size_t count;
};

template <class T>
constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T>
constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }

template <class T>
struct numeric_limits {
  static constexpr T max() {
    return __is_signed(T) ? T((1ULL << (8 * sizeof(T) - 1)) - 1) : T(~0ULL);
  }
  static constexpr T min() { return __is_signed(T) ? -max() - 1 : 0; }
};

template <bool, class A, class B>
struct conditional { using type = A; };
template <class A, class B>
struct conditional<false, A, B> { using type = B; };
template <bool Choice, class A, class B>
using conditional_t = typename conditional<Choice, A, B>::type;
template <class A, class B>
constexpr bool is_same_v = __is_same(A, B);

template <class T>
struct vector {
  using value_type = T;
  explicit vector(size_t size = 0, T value = T());
  vector(initializer_list<T>);
  size_t size() const;
  void resize(size_t size), push_back(T);
  T *data() const, *begin() const, *end() const;
  T& operator[](size_t index) const { return data()[index]; }
};

}  // namespace std
#endif
