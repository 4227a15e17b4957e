// The short vectors of SYCL and Metal, for inclusion in a namespace. Only those of integers have
// their arithmetic spelled out. The front end takes `v[1]` for `v.y`.

#ifdef __METAL_VERSION__
#define __WL_PART(name) name
#else
#define __WL_PART(name) name##_
#endif

#define __WL_EACH_PART(op, part) result.__WL_PART(part) = a.__WL_PART(part) op b.__WL_PART(part)
#define __WL_VECTOR_OPERATOR(op) \
  friend vec operator op(const vec& a, const vec& b) { \
    vec result; \
    if constexpr (__is_integral(T)) __WL_EACH_PART(op, x), __WL_EACH_PART(op, y); \
    if constexpr (__is_integral(T) && N > 2) __WL_EACH_PART(op, z); \
    if constexpr (__is_integral(T) && N > 3) __WL_EACH_PART(op, w); \
    return result; \
  } \
  vec& operator op##=(const vec& other) { \
    if constexpr (__is_integral(T)) *this = *this op other; \
    return *this; \
  }

template <bool> struct __wl_when {};
template <> struct __wl_when<true> { using type = int; };
#define __WL_WHEN(...) int M = N, typename __wl_when<(__VA_ARGS__)>::type = 0

// A component that a vector is too short for takes no room.
template <class T, int Position, bool Exists>
struct __wl_part { using type = T; };
template <class T, int Position>
struct __wl_part<T, Position, false> {
  using type = __wl_part;
  __wl_part() = default;
  template <class Any> constexpr __wl_part(Any) {}
};

template <class T, int N>
struct vec {
  vec() = default;
  constexpr vec(T all) : __WL_PART(x)(all), __WL_PART(y)(all), __WL_PART(z)(all), __WL_PART(w)(all) {}
  template <class A, class B, __WL_WHEN(M == 2)>
  constexpr vec(A a, B b) : __WL_PART(x)(a), __WL_PART(y)(b), __WL_PART(z)(), __WL_PART(w)() {}
  template <class A, class B, class C, __WL_WHEN(M == 3)>
  constexpr vec(A a, B b, C c) : __WL_PART(x)(a), __WL_PART(y)(b), __WL_PART(z)(c), __WL_PART(w)() {}
  template <class A, class B, class C, class D, __WL_WHEN(M == 4)>
  constexpr vec(A a, B b, C c, D d) : __WL_PART(x)(a), __WL_PART(y)(b), __WL_PART(z)(c), __WL_PART(w)(d) {}
  template <class... Parts, __WL_WHEN(sizeof...(Parts) > 1 && (sizeof...(Parts) != M || M > 4))>
  vec(Parts...);
  template <class Other>
  constexpr explicit vec(const vec<Other, N>& other)
      : __WL_PART(x)(other.__WL_PART(x)), __WL_PART(y)(other.__WL_PART(y)), __WL_PART(z)(other.__WL_PART(z)), __WL_PART(w)(other.__WL_PART(w)) {}

  T& operator[](int) const;
  vec operator-() const, operator~() const;
  __WL_VECTOR_OPERATOR(+) __WL_VECTOR_OPERATOR(-) __WL_VECTOR_OPERATOR(*) __WL_VECTOR_OPERATOR(/)
  __WL_VECTOR_OPERATOR(%) __WL_VECTOR_OPERATOR(&) __WL_VECTOR_OPERATOR(|) __WL_VECTOR_OPERATOR(^)
  __WL_VECTOR_OPERATOR(<<) __WL_VECTOR_OPERATOR(>>)
#define __WL_COMPARISON(op) friend vec<bool, N> operator op(const vec&, const vec&);
  __WL_COMPARISON(==) __WL_COMPARISON(!=) __WL_COMPARISON(<) __WL_COMPARISON(<=)
  __WL_COMPARISON(>) __WL_COMPARISON(>=)

  T __WL_PART(x), __WL_PART(y);
  [[no_unique_address]] typename __wl_part<T, 2, (N > 2)>::type __WL_PART(z);
  [[no_unique_address]] typename __wl_part<T, 3, (N > 2)>::type __WL_PART(w);
#ifndef __METAL_VERSION__
  T &x() const, &y() const, &z() const, &w() const;
  template <class To, auto... Rounding> vec<To, N> convert() const;
  template <class To> To as() const;
#endif
};

#define __WL_VECTORS_OF(name, T) \
  using name##2 = vec<T, 2>; \
  using name##3 = vec<T, 3>; \
  using name##4 = vec<T, 4>;
__WL_VECTORS_OF(char, signed char) __WL_VECTORS_OF(uchar, unsigned char)
__WL_VECTORS_OF(short, short) __WL_VECTORS_OF(ushort, unsigned short)
__WL_VECTORS_OF(int, int) __WL_VECTORS_OF(uint, unsigned)
__WL_VECTORS_OF(long, long) __WL_VECTORS_OF(ulong, unsigned long)
__WL_VECTORS_OF(float, float) __WL_VECTORS_OF(double, double)
