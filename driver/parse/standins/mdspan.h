// libcu++'s mdspan, which works out an offset in the index type of its extents.
#pragma once
#include "libcudacxx.h"

namespace cuda::std {
inline namespace __wl_model {

template <class Index, size_t... Sizes>
struct extents {
  using index_type = Index;
  static constexpr size_t rank() { return sizeof...(Sizes); }
  static constexpr size_t rank_dynamic() { return (0 + ... + (Sizes == size_t(-1))); }

  // It is given all extents, or only the dynamic ones.
  template <class... Given>
  extents(Given... given) {
    const Index listed[] = {Index(given)..., 0};
    int axis = 0, next = 0;
    ((sizes[axis++] = sizeof...(Given) == rank() || Sizes == size_t(-1) ? listed[next++] : Index(Sizes)),
     ...);
  }
  Index extent(size_t axis) const { return sizes[axis]; }

  Index sizes[sizeof...(Sizes) + 1];
};

template <class Index, size_t Rank, size_t... Sizes>
struct __wl_dynamic : __wl_dynamic<Index, Rank - 1, size_t(-1), Sizes...> {};
template <class Index, size_t... Sizes>
struct __wl_dynamic<Index, 0, Sizes...> { using type = extents<Index, Sizes...>; };
template <class Index, size_t Rank>
using dextents = typename __wl_dynamic<Index, Rank>::type;
template <size_t Rank, class Index = size_t>
using dims = dextents<Index, Rank>;

template <class Extents, bool IsRowMajor>
struct __wl_packed {
  using Index = typename Extents::index_type;
  __wl_packed(const Extents& extents) : extents_(extents) {}

  template <class... Indices>
  Index operator()(Indices... indices) const {
    const Index at[] = {Index(indices)..., 0};
    Index offset = 0;
    int axis = IsRowMajor ? 0 : sizeof...(Indices) - 1;
    (((void)indices, offset = offset * extents_.sizes[axis] + at[axis], axis += IsRowMajor ? 1 : -1),
     ...);
    return offset;
  }
  Index stride(size_t axis) const, required_span_size() const;

  Extents extents_;
};

struct layout_right {
  template <class Extents>
  using mapping = __wl_packed<Extents, true>;
};
struct layout_left {
  template <class Extents>
  using mapping = __wl_packed<Extents, false>;
};
struct layout_stride {
  template <class Extents>
  struct mapping {
    using Index = typename Extents::index_type;
    template <class Strides>
    mapping(const Extents& extents, const Strides& strides) : extents_(extents) {
      keep(strides, ::std::make_index_sequence<Extents::rank()>());
    }
    template <class Strides, size_t... Axes>
    void keep(const Strides& strides, ::std::index_sequence<Axes...>) {
      ((strides_[Axes] = strides[Axes]), ...);
    }

    template <class... Indices>
    Index operator()(Indices... indices) const {
      Index offset = 0;
      int axis = 0;
      ((offset += Index(indices) * strides_[axis++]), ...);
      return offset;
    }
    Index stride(size_t axis) const { return strides_[axis]; }
    Index required_span_size() const;

    Extents extents_;
    Index strides_[Extents::rank() + 1];
  };
};

template <class T, class Extents, class Layout = layout_right, class Accessor = void>
struct mdspan {
  using value_type = T;
  using extents_type = Extents;
  using index_type = typename Extents::index_type;
  using mapping_type = typename Layout::template mapping<Extents>;

  mdspan();
  template <class... Given, class = decltype((index_type(Given()), ...))>
  mdspan(T* data, Given... given) : data_(data), mapping_(Extents(given...)) {}
  mdspan(T* data, const Extents& extents = {}) : data_(data), mapping_(extents) {}
  mdspan(T* data, const mapping_type& mapping) : data_(data), mapping_(mapping) {}
  template <class Other>
  mdspan(const mdspan<Other, Extents, Layout>& other)
      : data_(other.data_), mapping_(other.mapping_) {}

  template <class... Indices>
  T& operator()(Indices... indices) const { return data_[offset = mapping_(indices...)]; }
#if __cpp_multidimensional_subscript
  template <class... Indices>
  T& operator[](Indices... indices) const { return (*this)(indices...); }
#else
  T& operator[](index_type index) const { return (*this)(index); }
#endif

  static constexpr size_t rank() { return Extents::rank(); }
  const Extents& extents() const { return mapping_.extents_; }
  const mapping_type& mapping() const { return mapping_; }
  index_type extent(size_t axis) const { return mapping_.extents_.sizes[axis]; }
  index_type stride(size_t axis) const { return mapping_.stride(axis); }
  T* data_handle() const { return data_; }
  size_t size() const;
  bool empty() const;

  T* data_;
  mapping_type mapping_;
  // A field, so that a trace leads to the declaration that chose its type.
  mutable index_type offset;
};

template <class T, class... Given, class = decltype((size_t(Given()), ...))>
mdspan(T*, Given...) -> mdspan<T, dextents<size_t, sizeof...(Given)>>;
template <class T, class Index, size_t... Sizes>
mdspan(T*, const extents<Index, Sizes...>&) -> mdspan<T, extents<Index, Sizes...>>;

}  // namespace __wl_model
}  // namespace cuda::std
