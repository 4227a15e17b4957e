// Thrust's iterators that compute their items, and the algorithms that hand those to a function.
#pragma once
#include "libcudacxx.h"

namespace thrust {
inline namespace __wl_model {

// `__wl_item` and `__wl_moved` are also understood in a call that has unknown arguments.
#define __WL_ITERATOR(Self)                                                       \
  using difference_type = ptrdiff_t;                                              \
  auto operator*() const { return __wl_item(0); }                                 \
  auto operator[](ptrdiff_t n) const { return __wl_item(n); }                     \
  Self operator+(ptrdiff_t n) const { return __wl_moved(n); }                     \
  Self operator-(ptrdiff_t n) const { return __wl_moved(-n); }                    \
  Self& operator+=(ptrdiff_t n) { return *this = __wl_moved(n); }                 \
  Self& operator++() { return *this = __wl_moved(1); }                            \
  Self operator++(int);                                                           \
  ptrdiff_t operator-(const Self& other) const { return other.__wl_until(*this); } \
  bool operator==(const Self&) const, operator!=(const Self&) const, operator<(const Self&) const;

template <class T, class... Options>
struct counting_iterator {
  using value_type = T;
  counting_iterator(T first = 0) : first(first) {}
  T __wl_item(ptrdiff_t n) const { return first + n; }
  counting_iterator __wl_moved(ptrdiff_t n) const { return counting_iterator(first + n); }
  ptrdiff_t __wl_until(const counting_iterator& end) const { return ptrdiff_t(end.first) - first; }
  __WL_ITERATOR(counting_iterator)

  T first;
};

template <class T>
counting_iterator<T> make_counting_iterator(T first) { return counting_iterator<T>(first); }

template <class Function, class Base, class... Options>
struct transform_iterator {
  transform_iterator(Base base, Function function) : base(base), function(function) {}
  auto __wl_item(ptrdiff_t n) const { return function(base[n]); }
  transform_iterator __wl_moved(ptrdiff_t n) const { return transform_iterator(base + n, function); }
  ptrdiff_t __wl_until(const transform_iterator& end) const { return end.base - base; }
  __WL_ITERATOR(transform_iterator)

  Base base;
  mutable Function function;
};

template <class Base, class Function>
transform_iterator<Function, Base> make_transform_iterator(Base base, Function function) {
  return transform_iterator<Function, Base>(base, function);
}

// Each algorithm comes with and without a policy, and is left unknown for other iterators.
#define __WL_EACH(count) for (ptrdiff_t position = 0; position < (count); ++position)
#define __WL_POLICY(...) __VA_ARGS__,
#define __WL_NO_POLICY(...)
#define __WL_ALGORITHMS(policy)                                                                    \
  template <policy(class P) class T, class F>                                                      \
  counting_iterator<T> for_each(policy(const P&) counting_iterator<T> first,                       \
                                counting_iterator<T> last, F function) {                           \
    __WL_EACH(first.__wl_until(last)) function(first.__wl_item(position));                         \
    return last;                                                                                   \
  }                                                                                                \
  template <policy(class P) class T, class N, class F>                                             \
  counting_iterator<T> for_each_n(policy(const P&) counting_iterator<T> first, N count,            \
                                  F function) {                                                    \
    __WL_EACH(count) function(first.__wl_item(position));                                          \
    return first.__wl_moved(count);                                                                \
  }                                                                                                \
  template <policy(class P) class In, class F>                                                     \
  In for_each(policy(const P&) In first, In last, F function);                                     \
  template <policy(class P) class In, class N, class F>                                            \
  In for_each_n(policy(const P&) In first, N count, F function);

__WL_ALGORITHMS(__WL_POLICY)
__WL_ALGORITHMS(__WL_NO_POLICY)

}  // namespace __wl_model
}  // namespace thrust
