// Classes that hold a few values: tuples, optionals, variants, smart pointers and functions.
#pragma once
#include "traits.h"

namespace std {

template <size_t I, class T> struct __tuple_item { T item_; };
template <class Positions, class... T> struct __tuple;
template <size_t... I, class... T>
struct __tuple<index_sequence<I...>, T...> : __tuple_item<I, T>... {};

template <bool HaveOneLength, class From, class To> inline constexpr bool __converts = false;
template <template <class...> class List, class... From, class... To>
inline constexpr bool __converts<true, List<From...>, List<To...>> = (__is_constructible(To, From) && ...);

template <class... T>
class tuple : public __tuple<index_sequence_for<T...>, T...> {
  using __items = __tuple<index_sequence_for<T...>, T...>;
  template <class... U>
  static constexpr bool __takes = __converts<sizeof...(U) == sizeof...(T), tuple<U...>, tuple>;

 public:
  constexpr tuple() : __items() {}
  template <int = 0, __WL_REQUIRES(__takes<T...>)> constexpr tuple(const T&... items) : __items{{items}...} {}
  template <class... U, __WL_REQUIRES(__takes<U...>)>
  constexpr tuple(U&&... items) : __items{{static_cast<T>(std::forward<U>(items))}...} {}
  template <class... U, __WL_REQUIRES(__takes<U...>)> tuple(const tuple<U...>&);
  template <class A, class B, __WL_REQUIRES(__takes<A, B>)> tuple(const pair<A, B>&);
  tuple(const tuple&) = default;
  tuple& operator=(const tuple&);
  template <class... U> tuple& operator=(const tuple<U...>&);
  template <class A, class B> tuple& operator=(const pair<A, B>&);
  __WL_COMPARABLE(tuple)
};
template <class... T> tuple(T...) -> tuple<T...>;
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t I, class... T>
struct tuple_element<I, tuple<T...>> { using type = __type_pack_element<I, T...>; };
template <class... T> constexpr tuple<decay_t<T>...> make_tuple(T&&... items) {
  return {std::forward<T>(items)...};
}
template <class... T> tuple<T&&...> forward_as_tuple(T&&...);
template <class... T> tuple<T&...> tie(T&...);
struct __ignored {
  template <class T> const __ignored& operator=(const T&) const;
};
inline constexpr __ignored ignore{};

struct monostate {};
template <class... T>
class variant {
  alignas(T...) char held_[std::max<size_t>(1, (sizeof(T) | ...))];

 public:
  variant();
  template <class U, __WL_REQUIRES((__is_convertible(U, T) || ...))> variant(U&&);
  size_t index() const;
  __WL_COMPARABLE(variant)
};
template <class U, class... T> bool holds_alternative(const variant<T...>&);
template <class U, class... T> U* get_if(variant<T...>*);
template <class U, class... T> const U* get_if(const variant<T...>*);
template <class F, class... T> auto visit(F&& visitor, variant<T...>&) -> decltype((visitor(declval<T&>()), ...));
template <class F, class... T>
auto visit(F&& visitor, const variant<T...>&) -> decltype((visitor(declval<const T&>()), ...));

#define __WL_GET(List)                                                                          \
  template <size_t I, class... T> constexpr __type_pack_element<I, T...>& get(List<T...>& all) { \
    return __item<I>(all);                                                                      \
  }                                                                                             \
  template <size_t I, class... T>                                                               \
  constexpr const __type_pack_element<I, T...>& get(const List<T...>& all) {                    \
    return __item<I>(const_cast<List<T...>&>(all));                                             \
  }                                                                                             \
  template <size_t I, class... T> constexpr __type_pack_element<I, T...>&& get(List<T...>&& all) { \
    return static_cast<__type_pack_element<I, T...>&&>(__item<I>(all));                         \
  }                                                                                             \
  template <class U, class... T> U& get(List<T...>&);                                           \
  template <class U, class... T> const U& get(const List<T...>&);
template <size_t I, class T> constexpr T& __item(__tuple_item<I, T>& one) { return one.item_; }
template <size_t I, class... T> __type_pack_element<I, T...>& __item(variant<T...>&);
__WL_GET(tuple) __WL_GET(variant)

struct nullopt_t {
  explicit constexpr nullopt_t(int) {}
};
inline constexpr nullopt_t nullopt{0};

template <class T>
class optional {
  alignas(T) char held_[sizeof(T)];
  bool isSet_;

 public:
  using value_type = T;
  optional();
  optional(nullopt_t);
  template <class U = T,
            __WL_REQUIRES(conjunction_v<negation<is_same<decay_t<U>, optional>>, is_constructible<T, U>>)>
  optional(U&&);
  template <class U, __WL_REQUIRES(__is_constructible(T, const U&))> optional(const optional<U>&);
  template <class... A> explicit optional(in_place_t, A&&...);
  optional& operator=(nullopt_t);
  template <class U = T,
            __WL_REQUIRES(conjunction_v<negation<is_same<decay_t<U>, optional>>, is_constructible<T, U>>)>
  optional& operator=(U&&);
  explicit operator bool() const;
  bool has_value() const;
  T &operator*(), *operator->();
  const T &operator*() const, *operator->() const;
  T& value();
  const T& value() const;
  template <class U> T value_or(U&&) const;
  template <class... A> T& emplace(A&&...);
  void reset();
  template <class U> bool operator==(const U&) const;
  template <class U> bool operator!=(const U&) const;
};
template <class T> optional(T) -> optional<T>;
template <class T> optional<decay_t<T>> make_optional(T&&);

#define __WL_POINTER(name)                                                             \
  using element_type = remove_extent_t<T>;                                             \
  name();                                                                              \
  name(nullptr_t);                                                                     \
  explicit name(element_type*);                                                        \
  template <class D> name(element_type*, D);                                           \
  ~name();                                                                             \
  element_type* get() const;                                                           \
  element_type* operator->() const;                                                    \
  add_lvalue_reference_t<element_type> operator*() const, operator[](size_t) const;    \
  explicit operator bool() const;                                                      \
  void reset(element_type* = nullptr);                                                 \
  void swap(name&);                                                                    \
  bool operator==(const name&) const, operator!=(const name&) const;

template <class T> struct default_delete { void operator()(T*) const; };
template <class T, class Deleter = default_delete<T>>
class unique_ptr {
  remove_extent_t<T>* held_;

 public:
  __WL_POINTER(unique_ptr)
  using pointer = element_type*;
  unique_ptr(unique_ptr&&);
  template <class U, class D, __WL_REQUIRES(__is_convertible(U*, T*))> unique_ptr(unique_ptr<U, D>&&);
  unique_ptr& operator=(unique_ptr&&);
  element_type* release();
};
template <class T>
class shared_ptr {
  remove_extent_t<T>* held_;
  void* owners_;

 public:
  __WL_POINTER(shared_ptr)
  template <class U, __WL_REQUIRES(__is_convertible(U*, T*))> shared_ptr(const shared_ptr<U>&);
  template <class U, class D, __WL_REQUIRES(__is_convertible(U*, T*))> shared_ptr(unique_ptr<U, D>&&);
  long use_count() const;
};
template <class T>
struct weak_ptr {
  weak_ptr();
  weak_ptr(const shared_ptr<T>&);
  shared_ptr<T> lock() const;
  bool expired() const;
};
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this() const; };
template <class T, class... A, __WL_REQUIRES(!__is_array(T))> unique_ptr<T> make_unique(A&&...);
template <class T, __WL_REQUIRES(__is_array(T))> unique_ptr<T> make_unique(size_t);
template <class T, class... A> shared_ptr<T> make_shared(A&&...);
template <class T, class U> shared_ptr<T> static_pointer_cast(const shared_ptr<U>&);
template <class T, class U> shared_ptr<T> dynamic_pointer_cast(const shared_ptr<U>&);

template <class T>
class complex {
  T real_, imag_;

 public:
  using value_type = T;
  constexpr complex(T real = T(), T imag = T()) : real_(real), imag_(imag) {}
  template <class U> complex(const complex<U>&);
  constexpr T real() const { return real_; }
  constexpr T imag() const { return imag_; }
#define __WL_ARITHMETIC(op) \
  friend complex operator op(const complex&, const complex&); complex& operator op##=(const complex&);
  __WL_ARITHMETIC(+) __WL_ARITHMETIC(-) __WL_ARITHMETIC(*) __WL_ARITHMETIC(/)
  complex operator-() const;
  bool operator==(const complex&) const, operator!=(const complex&) const;
};

template <class Signature> class function;
template <class R, class... A>
class function<R(A...)> {
  void* held_[4];

 public:
  function();
  function(nullptr_t);
  template <class F, __WL_REQUIRES(conjunction_v<negation<is_same<F, function>>, is_invocable<F&, A...>>)>
  function(F);
  ~function();
  R operator()(A...) const;
  explicit operator bool() const;
  bool operator==(nullptr_t) const, operator!=(nullptr_t) const;
};
template <class F, class... A> invoke_result_t<F, A...> invoke(F&&, A&&...);

template <class T>
struct reference_wrapper {
  reference_wrapper(T&);
  operator T&() const;
  T& get() const;
};
template <class T> reference_wrapper<T> ref(T&);
template <class T> reference_wrapper<const T> cref(const T&);

}  // namespace std
