// <iterator>, <algorithm> and <numeric>. checks/frontend/library/data says what the calls mean.
#pragma once
#include "traits.h"

namespace std {

struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};

template <class It>
struct iterator_traits {
  using value_type = typename It::value_type;
  using reference = typename It::reference;
  using pointer = typename It::pointer;
  using difference_type = typename It::difference_type;
  using iterator_category = typename It::iterator_category;
};
template <class T>
struct iterator_traits<T*> {
  using value_type = remove_cv_t<T>;
  using reference = T&;
  using pointer = T*;
  using difference_type = ptrdiff_t;
  using iterator_category = random_access_iterator_tag;
};

template <class T>
class __iterator : public iterator_traits<T*> {
  T* at_;

 public:
  __iterator();
  template <class U, __WL_REQUIRES(__is_same(const U, T))> __iterator(const __iterator<U>&);
  T &operator*() const, *operator->() const, &operator[](ptrdiff_t) const;
  __iterator &operator++(), &operator--(), operator++(int), operator--(int);
  __iterator &operator+=(ptrdiff_t), &operator-=(ptrdiff_t);
  __iterator operator+(ptrdiff_t) const, operator-(ptrdiff_t) const;
  template <class U> ptrdiff_t operator-(const __iterator<U>&) const;
#define __WL_ORDER(op) template <class U> bool operator op(const __iterator<U>&) const;
  __WL_ORDER(==) __WL_ORDER(!=) __WL_ORDER(<) __WL_ORDER(<=) __WL_ORDER(>) __WL_ORDER(>=)
};

struct __inserter {
  __inserter &operator*(), &operator++(), operator++(int);
};
template <class C> __inserter back_inserter(C&);
template <class C, class It> __inserter inserter(C&, It);
template <class It> It make_move_iterator(It);
template <class It> It next(It, ptrdiff_t = 1);
template <class It> It prev(It, ptrdiff_t = 1);
template <class It, class N> void advance(It&, N);
template <class It> typename iterator_traits<It>::difference_type distance(It, It);

#define __WL_MEMBER(name, OfArray)                                               \
  template <class C> auto name(C& items) -> decltype(items.name());              \
  template <class C> auto name(const C& items) -> decltype(items.name());        \
  template <class T, size_t Count> constexpr auto name(T (&items)[Count]) { return OfArray; }
__WL_MEMBER(begin, items) __WL_MEMBER(end, items + Count) __WL_MEMBER(data, items)
__WL_MEMBER(size, Count)

#define __WL_ALGORITHM(R, name) template <class It, class... More> R name(It, It, More...);
__WL_ALGORITHM(void, sort) __WL_ALGORITHM(void, stable_sort) __WL_ALGORITHM(void, partial_sort)
__WL_ALGORITHM(void, nth_element) __WL_ALGORITHM(void, reverse) __WL_ALGORITHM(void, fill)
__WL_ALGORITHM(void, iota) __WL_ALGORITHM(void, generate) __WL_ALGORITHM(void, replace)
__WL_ALGORITHM(It, find) __WL_ALGORITHM(It, find_if) __WL_ALGORITHM(It, find_if_not)
__WL_ALGORITHM(It, adjacent_find) __WL_ALGORITHM(It, min_element) __WL_ALGORITHM(It, max_element)
__WL_ALGORITHM(It, lower_bound) __WL_ALGORITHM(It, upper_bound) __WL_ALGORITHM(It, remove)
__WL_ALGORITHM(It, remove_if) __WL_ALGORITHM(It, unique) __WL_ALGORITHM(It, partition)
__WL_ALGORITHM(It, search) __WL_ALGORITHM(It, rotate) __WL_ALGORITHM(bool, all_of) __WL_ALGORITHM(bool, any_of)
__WL_ALGORITHM(bool, none_of) __WL_ALGORITHM(bool, equal) __WL_ALGORITHM(bool, is_sorted)
__WL_ALGORITHM(bool, binary_search) __WL_ALGORITHM(ptrdiff_t, count)
__WL_ALGORITHM(ptrdiff_t, count_if)
#define __WL_LIKE_THIRD(name) template <class It, class T, class... More> T name(It, It, T, More...);
__WL_LIKE_THIRD(copy) __WL_LIKE_THIRD(copy_if) __WL_LIKE_THIRD(move) __WL_LIKE_THIRD(for_each)
__WL_LIKE_THIRD(accumulate) __WL_LIKE_THIRD(reduce) __WL_LIKE_THIRD(partial_sum)
__WL_LIKE_THIRD(inclusive_scan) __WL_LIKE_THIRD(exclusive_scan)
template <class It> typename iterator_traits<It>::value_type reduce(It, It);
template <class It, class Out, class F> Out transform(It, It, Out, F);
template <class It, class Other, class Out, class F> Out transform(It, It, Other, Out, F);
template <class It, class Other, class T, class... More> T inner_product(It, It, Other, T, More...);
template <class It, class N, class Out> Out copy_n(It, N, Out);
template <class Out, class N, class T> Out fill_n(Out, N, const T&);
template <class It, class Random> void shuffle(It, It, Random&&);

#define __WL_FUNCTOR(name, R, op)                                                     \
  template <class T = void>                                                           \
  struct name {                                                                       \
    constexpr R operator()(const T& a, const T& b) const { return a op b; }           \
  };                                                                                  \
  template <>                                                                         \
  struct name<void> {                                                                 \
    template <class A, class B>                                                       \
    constexpr auto operator()(A&& a, B&& b) const { return a op b; }                  \
  };
__WL_FUNCTOR(plus, T, +) __WL_FUNCTOR(minus, T, -) __WL_FUNCTOR(multiplies, T, *)
__WL_FUNCTOR(divides, T, /) __WL_FUNCTOR(less, bool, <) __WL_FUNCTOR(greater, bool, >)
__WL_FUNCTOR(less_equal, bool, <=) __WL_FUNCTOR(greater_equal, bool, >=)
__WL_FUNCTOR(equal_to, bool, ==) __WL_FUNCTOR(not_equal_to, bool, !=)

template <class T> struct hash { size_t operator()(const T&) const; };

}  // namespace std
