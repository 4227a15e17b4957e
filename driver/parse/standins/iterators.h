// Thrust's iterators that compute their items. checks/frontend/library/data/algorithms.yaml says
// what they mean.
#pragma once
#include "libcudacxx.h"

namespace thrust {

#define __WL_ITERATOR(Self, Item)                                                     \
  using value_type = Item;                                                            \
  using difference_type = ptrdiff_t;                                                  \
  value_type operator*() const, operator[](ptrdiff_t) const;                          \
  Self operator+(ptrdiff_t) const, operator-(ptrdiff_t) const, operator++(int);       \
  Self &operator+=(ptrdiff_t), &operator++();                                         \
  ptrdiff_t operator-(const Self&) const;                                             \
  bool operator==(const Self&) const, operator!=(const Self&) const, operator<(const Self&) const;

template <class T, class... Options>
struct counting_iterator {
  counting_iterator(T first = 0);
  __WL_ITERATOR(counting_iterator, T)
};

template <class T>
counting_iterator<T> make_counting_iterator(T first);

template <class Function, class Base, class... Options>
struct transform_iterator {
  transform_iterator(Base base, Function function);
  static Function& __wl_function;
  static Base& __wl_base;
  __WL_ITERATOR(transform_iterator, decltype(__wl_function(*__wl_base)))
};

template <class Base, class Function>
transform_iterator<Function, Base> make_transform_iterator(Base base, Function function);

}  // namespace thrust
