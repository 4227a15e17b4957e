// SYCL 2020 and Intel's extensions, as far as they give positions, sizes and launches. The methods
// without a body that ask for a position, and the launches, are known to the front end by name.
#pragma once
#include "libcudacxx.h"
#include "work_items.h"
#if __has_include(<string>)
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>
#endif

#define SYCL_LANGUAGE_VERSION 202012
#define SYCL_EXTERNAL
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(...) __attribute__((annotate("widthlint.kernel")))

namespace sycl {
inline namespace __wl_model {

using half = _Float16;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;

#include "short_vectors.h"
using half2 = vec<half, 2>;
using half4 = vec<half, 4>;

enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope { work_item, sub_group, work_group, device, system };
enum class rounding_mode { automatic, rte, rtz, rtp, rtn };
enum class bundle_state { input, object, executable };
enum class access_mode { read, write, read_write, discard_write, discard_read_write, atomic };
enum class target { device, host_task, global_buffer, constant_buffer, local };
namespace access {
enum class address_space { global_space, local_space, constant_space, private_space, generic_space };
enum class fence_space { local_space, global_space, global_and_local };
enum class decorated { no, yes, legacy };
using mode = access_mode;
using sycl::target;
}  // namespace access

#define __WL_AXES(Self, unused)                                                      \
  Self() : at{0, 0, 0}, rank(D) {}                                                   \
  Self(size_t a) : at{a, unused, unused}, rank(1) {}                                 \
  Self(size_t a, size_t b) : at{a, b, unused}, rank(2) {}                            \
  Self(size_t a, size_t b, size_t c) : at{a, b, c}, rank(3) {}                       \
  size_t get(int axis) const { return at[axis]; }                                    \
  size_t& operator[](int axis) const;                                                \
  size_t at[3];                                                                      \
  int rank;
#define __WL_EACH_AXIS(Self, op)                               \
  friend Self operator op(const Self& a, const Self& b) {      \
    Self result = a;                                           \
    result.at[0] = a.at[0] op b.at[0];                         \
    if (a.rank > 1) result.at[1] = a.at[1] op b.at[1];         \
    if (a.rank > 2) result.at[2] = a.at[2] op b.at[2];         \
    return result;                                             \
  }

template <int D = 1>
struct range {
  __WL_AXES(range, 1)
  size_t size() const { return at[0] * at[1] * at[2]; }
  __WL_EACH_AXIS(range, *) __WL_EACH_AXIS(range, /) __WL_EACH_AXIS(range, +) __WL_EACH_AXIS(range, -)
};
range(size_t) -> range<1>;
range(size_t, size_t) -> range<2>;
range(size_t, size_t, size_t) -> range<3>;

template <int D = 1>
struct id {
  __WL_AXES(id, 0)
  operator size_t() const { return at[0]; }
};

#define __WL_ALL_AXES(Result, name)                            \
  size_t name(int) const;                                      \
  Result<D> name() const {                                     \
    Result<D> all(name(0), name(1), name(2));                  \
    all.rank = D;                                              \
    return all;                                                \
  }

// The sizes that Intel's and NVIDIA's GPUs use.
__attribute__((annotate("widthlint.either", 16, 32))) constexpr unsigned sub_group_size = 32;

struct sub_group {
  uint32_t get_local_linear_id() const { return __wl_item.get_local_linear_id() % sub_group_size; }
  uint32_t get_group_linear_id() const { return __wl_item.get_local_linear_id() / sub_group_size; }
  uint32_t get_local_linear_range() const { return sub_group_size; }
  uint32_t get_group_linear_range() const {
    return (__wl_item.get_local_linear_range() + sub_group_size - 1) / sub_group_size;
  }
  id<1> get_local_id() const { return id<1>(get_local_linear_id()); }
  id<1> get_group_id() const { return id<1>(get_group_linear_id()); }
  range<1> get_local_range() const { return range<1>(sub_group_size); }
  range<1> get_max_local_range() const { return range<1>(sub_group_size); }
  range<1> get_group_range() const { return range<1>(get_group_linear_range()); }
  bool leader() const { return get_local_linear_id() == 0; }
  ::__wl_model::__wl_work_item __wl_item;
};

template <int D = 1>
struct group {
  __WL_ALL_AXES(id, get_group_id) __WL_ALL_AXES(id, get_local_id)
  __WL_ALL_AXES(range, get_local_range) __WL_ALL_AXES(range, get_group_range)
  size_t get_group_linear_id() const, get_local_linear_id() const;
  size_t get_group_linear_range() const, get_local_linear_range() const;
  size_t operator[](int axis) const { return get_group_id(axis); }
  bool leader() const { return get_local_linear_id() == 0; }
};

template <int D = 1, bool = true>
struct item {
  __WL_ALL_AXES(id, get_id) __WL_ALL_AXES(range, get_range)
  size_t get_linear_id() const;
  size_t operator[](int axis) const { return get_id(axis); }
  operator size_t() const { return get_id(0); }
  operator id<D>() const { return get_id(); }
};

template <int D = 1>
struct nd_item {
  __WL_ALL_AXES(id, get_global_id) __WL_ALL_AXES(id, get_local_id)
  __WL_ALL_AXES(range, get_global_range) __WL_ALL_AXES(range, get_local_range)
  __WL_ALL_AXES(range, get_group_range)
  size_t get_group(int) const;
  size_t get_global_linear_id() const, get_local_linear_id() const, get_group_linear_id() const;
  group<D> get_group() const;
  sub_group get_sub_group() const;
  void barrier(access::fence_space = access::fence_space::global_and_local) const;
};

template <int D = 1>
struct nd_range {
  nd_range(range<D> global, range<D> local) : global(global), local(local) {}
  range<D> get_global_range() const { return global; }
  range<D> get_local_range() const { return local; }
  range<D> get_group_range() const { return global / local; }
  range<D> global, local;
  nd_item<D> item;
};
nd_range(size_t, size_t) -> nd_range<1>;

#define __WL_LIMIT(name) __attribute__((annotate("widthlint.positive"))) name
struct __attribute__((annotate("widthlint.resources"))) __wl_limits {
  size_t __WL_LIMIT(max_work_group_size), __WL_LIMIT(local_mem_size);
  uint32_t __WL_LIMIT(max_compute_units), __WL_LIMIT(max_num_sub_groups);
};
extern __wl_limits device_info;

}  // namespace __wl_model

namespace info {
#define __WL_INFO(name, field)                                      \
  inline namespace __wl_model {                                     \
  struct name {                                                     \
    static auto __wl_get() { return device_info.field; }            \
  };                                                                \
  }
namespace device {
__WL_INFO(max_work_group_size, max_work_group_size)
__WL_INFO(local_mem_size, local_mem_size)
__WL_INFO(max_compute_units, max_compute_units)
__WL_INFO(max_num_sub_groups, max_num_sub_groups)
}  // namespace device
namespace kernel_device_specific {
__WL_INFO(work_group_size, max_work_group_size)
}
}  // namespace info

inline namespace __wl_model {

struct event {
  void wait(), wait_and_throw();
};
struct context {};
struct __wl_described {
  template <class Info, class... Where>
  auto get_info(const Where&...) const { return Info::__wl_get(); }
};
struct device : __wl_described {
  template <class... T> device(const T&...);
  template <class Aspect> bool has(Aspect) const;
  bool is_gpu() const, is_cpu() const;
};
struct kernel : __wl_described {};

// The bodies make Clang instantiate the kernels.
#define __WL_LAUNCH(Result, Range, Item)                                        \
  template <class Name = void, class Kernel>                                    \
  Result parallel_for(Range all, const Kernel& kernel) {                        \
    if constexpr (requires { kernel(Item()); }) kernel(Item());                 \
    return Result();                                                            \
  }                                                                             \
  template <class Name = void, class First, class Second, class... Rest>        \
  Result parallel_for(Range all, First&&, Second&&, Rest&&...);
#define __WL_LAUNCHES(Result)                                                             \
  __WL_LAUNCH(Result, range<1>, item<1>) __WL_LAUNCH(Result, nd_range<1>, nd_item<1>)     \
  __WL_LAUNCH(Result, range<2>, item<2>) __WL_LAUNCH(Result, nd_range<2>, nd_item<2>)     \
  __WL_LAUNCH(Result, range<3>, item<3>) __WL_LAUNCH(Result, nd_range<3>, nd_item<3>)     \
  template <class Name = void, class Kernel>                                              \
  Result single_task(const Kernel& kernel) { kernel(); return Result(); }                 \
  template <class... After> Result memcpy(void*, const void*, size_t bytes, After...);    \
  template <class... After> Result memset(void*, int, size_t bytes, After...);            \
  template <class T, class... After> Result copy(const T*, T*, size_t count, After...);   \
  template <class T, class... After> Result fill(void*, const T&, size_t count, After...);

struct handler {
  __WL_LAUNCHES(void)
  template <class Events> void depends_on(const Events&);
};

struct queue {
  template <class... T> explicit queue(const T&...);
  __WL_LAUNCHES(event)
  template <class Commands>
  event submit(Commands commands) {
    handler recorder;
    commands(recorder);
    return event();
  }
  void wait(), wait_and_throw();
  device get_device() const;
  context get_context() const;
};

template <class T, class... Where> T* malloc_device(size_t count, const Where&...);
template <class T, class... Where> T* malloc_shared(size_t count, const Where&...);
template <class T, class... Where> T* malloc_host(size_t count, const Where&...);
template <class... Where> void* malloc_device(size_t bytes, const Where&...);
template <class... Where> void* malloc_shared(size_t bytes, const Where&...);
template <class... Where> void* malloc_host(size_t bytes, const Where&...);
template <class Where> void free(void*, const Where&);

template <class T, access::address_space = access::address_space::generic_space,
          access::decorated = access::decorated::legacy>
struct multi_ptr {
  multi_ptr(T* pointer = nullptr) : pointer(pointer) {}
  template <class Other, access::address_space Space, access::decorated Decorated>
  multi_ptr(multi_ptr<Other, Space, Decorated> other) : pointer((T*)other.pointer) {}
  operator T*() const { return pointer; }
  T* get() const { return pointer; }
  T* get_raw() const { return pointer; }
  T* pointer;
};
template <class T, access::decorated Decorated = access::decorated::legacy>
using local_ptr = multi_ptr<T, access::address_space::local_space, Decorated>;
template <class T, access::decorated Decorated = access::decorated::legacy>
using global_ptr = multi_ptr<T, access::address_space::global_space, Decorated>;

// What one subscript leaves of an accessor.
template <class T, int D>
struct __wl_row { using type = typename __wl_row<T, D - 1>::type*; };
template <class T>
struct __wl_row<T, 1> { using type = T; };

template <class T, int D = 1>
struct local_accessor {
  local_accessor();
  local_accessor(range<D>, handler&);
  typename __wl_row<T, D>::type& operator[](size_t) const;
  T& operator[](id<D>) const requires(D > 1);
  template <access::decorated Decorated> local_ptr<T, Decorated> get_multi_ptr() const;
  local_ptr<T> get_pointer() const;
  size_t size() const;
};

struct __wl_mode {};
constexpr __wl_mode read_only, write_only, read_write, no_init;

// It works out the offset of an `id` in 64 bits.
template <class T, int D = 1, access_mode = access_mode::read_write, target = target::device>
struct accessor {
  accessor();
  template <class Buffer, class... Options>
  accessor(Buffer& buffer, const Options&...) : extents(buffer.extents) {}
  T& operator[](size_t index) const requires(D == 1) { return data[index]; }
  typename __wl_row<T, D>::type operator[](size_t) const requires(D > 1);
  T& operator[](id<D> at) const requires(D > 1) {
    return data[(at.at[0] * extents.at[1] + at.at[1]) * extents.at[2] + at.at[2]];
  }
  template <access::decorated Decorated>
  global_ptr<T, Decorated> get_multi_ptr() const { return data; }
  T* get_pointer() const { return data; }
  range<D> get_range() const { return extents; }
  size_t size() const { return extents.size(); }
  T* data;
  range<D> extents;
};

template <class T, int D = 1>
struct buffer {
  buffer(range<D> extents) : extents(extents) {}
  buffer(const T*, range<D> extents) : extents(extents) {}
  template <class Container> requires requires(Container all) { all.data(); }
  buffer(Container& items) : extents(items.size()) {}
  template <access_mode Mode = access_mode::read_write, target Where = target::device, class... Options>
  accessor<T, D, Mode, Where> get_access(const Options&...) { return {*this}; }
  range<D> get_range() const { return extents; }
  size_t size() const { return extents.size(); }
  range<D> extents;
};
template <class Container> buffer(Container&) -> buffer<typename Container::value_type, 1>;
template <class T, int D, class... Options> accessor(buffer<T, D>&, const Options&...) -> accessor<T, D>;

template <class T, memory_order, memory_scope, access::address_space = access::address_space::generic_space>
struct atomic_ref {
  explicit atomic_ref(T&);
  template <class... Order> T load(Order...) const;
  template <class... Order> void store(T, Order...) const;
  template <class... Order> T exchange(T, Order...) const;
  template <class... Order> T fetch_add(T, Order...) const;
  template <class... Order> T fetch_sub(T, Order...) const;
  template <class... Order> T fetch_min(T, Order...) const;
  template <class... Order> T fetch_max(T, Order...) const;
  template <class... Order> bool compare_exchange_strong(T&, T, Order...) const;
  T operator+=(T) const, operator=(T) const;
  operator T() const;
};

template <class T = void> struct plus {};
template <class T = void> struct minimum {};
template <class T = void> struct maximum {};
template <class Group, class... Scope> void group_barrier(Group, Scope...);
#define __WL_COLLECTIVE(name) template <class Group, class T, class... More> T name(Group, T, More...);
__WL_COLLECTIVE(reduce_over_group) __WL_COLLECTIVE(group_broadcast) __WL_COLLECTIVE(select_from_group)
__WL_COLLECTIVE(shift_group_left) __WL_COLLECTIVE(shift_group_right) __WL_COLLECTIVE(permute_group_by_xor)
__WL_COLLECTIVE(exclusive_scan_over_group) __WL_COLLECTIVE(inclusive_scan_over_group)
__WL_COLLECTIVE(any_of_group) __WL_COLLECTIVE(all_of_group)
template <class To, class From> To bit_cast(const From&);

#include "device_math.h"
namespace native {
__WL_REAL_FUNCTIONS
}

}  // namespace __wl_model

namespace ext::oneapi {
using bfloat16 = __bf16;
using sycl::sub_group;
namespace this_work_item {
template <int D> nd_item<D> get_nd_item();
template <int D> group<D> get_work_group();
sub_group get_sub_group();
}  // namespace this_work_item
namespace experimental {
inline namespace __wl_model {
template <auto* Function>
auto kernel_function() { return Function; }
template <class Queue, class Range, class... Arguments>
void nd_launch(Queue&&, Range, void (*(*kernel)())(Arguments...), const auto&...);
template <auto* Function, class Info, class... Where>
auto get_kernel_info(const Where&...) { return Info::__wl_get(); }
}  // namespace __wl_model
}  // namespace experimental
}  // namespace ext::oneapi

}  // namespace sycl

namespace cl {
namespace sycl = ::sycl;
}
