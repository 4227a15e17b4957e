// Kokkos's views, policies and parallel patterns. The front end knows the patterns by name.
#pragma once
#include "libcudacxx.h"
#include "work_items.h"
#if __has_include(<string>)
#include <cassert>
#include <cmath>
#include <iostream>
#include <memory>
#include <string>
#include <vector>
#endif

#define KOKKOS_VERSION 40500
#define KOKKOS_LAMBDA [=]
#define KOKKOS_CLASS_LAMBDA [=, *this]
#define KOKKOS_FUNCTION
#define KOKKOS_INLINE_FUNCTION inline
#define KOKKOS_FORCEINLINE_FUNCTION inline
#define KOKKOS_DEFAULTED_FUNCTION inline
#define KOKKOS_RESTRICT __restrict
#define KOKKOS_ASSERT assert

namespace Kokkos {
inline namespace __wl_model {

struct LayoutLeft {};
struct LayoutRight {};
struct LayoutStride {};
struct Serial {
  using execution_space = Serial;
  using memory_space = Serial;
  using device_type = Serial;
  using scratch_memory_space = Serial;
  using array_layout = LayoutRight;
  using size_type = size_t;
  template <class... Label> void fence(const Label&...) const;
};
using DefaultExecutionSpace = Serial;
using DefaultHostExecutionSpace = Serial;
using HostSpace = Serial;
template <class T> struct IndexType {};
template <unsigned N, auto... Order> struct Rank {};
struct AUTO_t {
  AUTO_t operator()() const;
};
constexpr AUTO_t AUTO;

template <class T> struct __wl_element { using type = __remove_all_extents(T); };
template <class T> struct __wl_element<T*> : __wl_element<T> {};
template <class T, size_t N> struct __wl_element<T[N]> : __wl_element<T> {};

// A view works out its offsets in 64 bits, whatever the types of the indices are.
template <class Data, class... Properties>
struct View {
  using value_type = typename __wl_element<Data>::type;
  using non_const_value_type = __remove_const(value_type);
  using size_type = size_t;
  using execution_space = Serial;
  using memory_space = Serial;
  using device_type = Serial;
  using HostMirror = View;
  using host_mirror_type = View;
  using const_type = View;

  View();
  template <class Other, class... Others> View(const View<Other, Others...>&);
  template <class Label>
  View(const Label&, size_t n0 = 1, size_t n1 = 1, size_t n2 = 1, size_t n3 = 1, size_t n4 = 1,
       size_t n5 = 1);

  size_t extent(unsigned axis) const, stride(unsigned axis) const, size() const, span() const;
  int extent_int(unsigned axis) const { return extent(axis); }
  value_type* data() const { return elements; }
  value_type& operator[](int64_t i) const { return elements[i]; }
  value_type& operator()() const { return *elements; }
  value_type& operator()(int64_t i) const { return elements[i]; }
  value_type& operator()(int64_t i, int64_t j) const { return elements[i * extent(1) + j]; }
  value_type& operator()(int64_t i, int64_t j, int64_t k) const {
    return elements[(i * extent(1) + j) * extent(2) + k];
  }
  value_type& operator()(int64_t i, int64_t j, int64_t k, int64_t l, int64_t m = 0, int64_t n = 0) const {
    return elements[((i * extent(1) + j) * extent(2) + k) * extent(3) + l + m + n];
  }
  value_type* elements;
};
template <class T> T create_mirror_view(const T&);
template <class... T> void deep_copy(const T&...);
template <class... Label> void fence(const Label&...);
[[noreturn]] void abort(const char*);
template <class T, class U> T atomic_fetch_add(T*, U);
template <class T, class U> void atomic_add(T*, U);
#include "device_math.h"

template <class... Traits>
struct RangePolicy {
  RangePolicy(int64_t first, int64_t last) : first(first), last(last) {}
  template <class Space> requires(__is_class(Space))
  RangePolicy(const Space&, int64_t first, int64_t last) : first(first), last(last) {}
  int64_t first, last;
};

struct __wl_point {
  template <class... T>
  __wl_point(T... given) : at{int64_t(given)...}, rank(sizeof...(T)) {}
  int64_t at[6];
  int rank;
};

template <class... Traits>
struct MDRangePolicy {
  MDRangePolicy(__wl_point lower, __wl_point upper, __wl_point tile = {}) : lower(lower), upper(upper) {}
  MDRangePolicy(const Serial&, __wl_point lower, __wl_point upper, __wl_point tile = {})
      : lower(lower), upper(upper) {}
  __wl_point lower, upper;
};

struct TeamMember {
  int league_rank() const { return item.get_group(0); }
  int league_size() const { return item.get_group_range(0); }
  int team_rank() const { return item.get_local_linear_id(); }
  int team_size() const { return item.get_local_linear_range(); }
  void team_barrier() const;
  Serial team_scratch(int level) const;
  ::__wl_model::__wl_work_item item;
};

template <class... Traits>
struct TeamPolicy {
  using member_type = TeamMember;
  template <class Size>
  TeamPolicy(int league, Size, int lanes = 1) : league(league) {}
  template <class Size>
  TeamPolicy(const Serial&, int league, Size, int lanes = 1) : league(league) {}
  template <class... T> TeamPolicy set_scratch_size(int level, T...) { return *this; }
  int league;
  TeamMember member;
};

struct NestedRange { int64_t first, last; };
#define __WL_NESTED(name) \
  template <class Member> NestedRange name(const Member&, int64_t count) { return {0, count}; } \
  template <class Member> NestedRange name(const Member&, int64_t first, int64_t last) { \
    return {first, last}; \
  }
__WL_NESTED(TeamThreadRange) __WL_NESTED(ThreadVectorRange) __WL_NESTED(TeamVectorRange)

template <class... T> void parallel_for(const T&...);
template <class... T> void parallel_reduce(T&&...);
template <class... T> void parallel_scan(T&&...);

}  // namespace __wl_model
}  // namespace Kokkos
