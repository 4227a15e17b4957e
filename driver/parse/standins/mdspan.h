// libcu++'s mdspan. checks/frontend/clang/models/Mdspan.h says what its members mean.
#pragma once
#include "libcudacxx.h"

namespace cuda::std {

template <class Index, size_t... Sizes>
struct extents {
  using index_type = Index;
  static constexpr size_t rank() { return sizeof...(Sizes); }
  static constexpr size_t rank_dynamic() { return (0 + ... + (Sizes == size_t(-1))); }
  template <class... Given>
  extents(Given...);
  Index extent(size_t axis) const;
};

template <class Index, size_t Rank, size_t... Sizes>
struct __wl_dynamic : __wl_dynamic<Index, Rank - 1, size_t(-1), Sizes...> {};
template <class Index, size_t... Sizes>
struct __wl_dynamic<Index, 0, Sizes...> { using type = extents<Index, Sizes...>; };
template <class Index, size_t Rank>
using dextents = typename __wl_dynamic<Index, Rank>::type;
template <size_t Rank, class Index = size_t>
using dims = dextents<Index, Rank>;

#define __WL_LAYOUT(name)                                    \
  struct name {                                              \
    template <class Extents>                                 \
    struct mapping {                                         \
      using index_type = typename Extents::index_type;       \
      template <class... Strides>                            \
      mapping(const Extents&, const Strides&...);            \
      template <class... Indices>                            \
      index_type operator()(Indices...) const;               \
      const Extents& extents() const;                        \
      index_type stride(size_t) const, required_span_size() const; \
    };                                                       \
  };
__WL_LAYOUT(layout_right) __WL_LAYOUT(layout_left) __WL_LAYOUT(layout_stride)

template <class T, class Extents, class Layout = layout_right, class Accessor = void>
struct mdspan {
  using value_type = T;
  using extents_type = Extents;
  using index_type = typename Extents::index_type;
  using mapping_type = typename Layout::template mapping<Extents>;

  mdspan();
  template <class... Given, class = decltype((index_type(Given()), ...))>
  mdspan(T*, Given...);
  mdspan(T*, const Extents& = {});
  mdspan(T*, const mapping_type&);
  template <class Other>
  mdspan(const mdspan<Other, Extents, Layout>&);

  template <class... Indices>
  T& operator()(Indices...) const;
#if __cpp_multidimensional_subscript
  template <class... Indices>
  T& operator[](Indices...) const;
#else
  T& operator[](index_type) const;
#endif

  static constexpr size_t rank() { return Extents::rank(); }
  const Extents& extents() const;
  const mapping_type& mapping() const;
  index_type extent(size_t) const, stride(size_t) const;
  T* data_handle() const;
  size_t size() const;
  bool empty() const;
};

template <class T, class... Given, class = decltype((size_t(Given()), ...))>
mdspan(T*, Given...) -> mdspan<T, dextents<size_t, sizeof...(Given)>>;
template <class T, class Index, size_t... Sizes>
mdspan(T*, const extents<Index, Sizes...>&) -> mdspan<T, extents<Index, Sizes...>>;

}  // namespace cuda::std
