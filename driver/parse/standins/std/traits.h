// <type_traits>, <limits>, <utility> and their kin: what decides a type or a constant.
#pragma once
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

// Portable headers take a library that they cannot identify for one from before C++11.
#define __GLIBCXX__ 20220819

#define __WL_REQUIRES(...) ::std::enable_if_t<(__VA_ARGS__), int> = 0

void* operator new(size_t, void*) noexcept;
void* operator new[](size_t, void*) noexcept;

namespace std {

using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t;
using ::int_fast32_t; using ::int_fast64_t; using ::uint_fast32_t; using ::uint_fast64_t;
using ::uint_least16_t; using ::uint_least32_t; using ::uint_least64_t;
using ::intptr_t; using ::uintptr_t; using ::intmax_t; using ::uintmax_t;
using ::size_t; using ::ptrdiff_t; using ::max_align_t;
using nullptr_t = decltype(nullptr);
enum class byte : unsigned char {};

template <class T>
class initializer_list {
  const T* first_;
  size_t count_;

 public:
  using value_type = T;
  using iterator = const T*;
  using const_iterator = const T*;
  constexpr initializer_list() : first_(nullptr), count_(0) {}
  constexpr size_t size() const { return count_; }
  constexpr const T* begin() const { return first_; }
  constexpr const T* end() const { return begin() + size(); }
};

template <class T, T Value>
struct integral_constant {
  using value_type = T;
  using type = integral_constant;
  static constexpr T value = Value;
  constexpr operator T() const noexcept { return value; }
  constexpr T operator()() const noexcept { return value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class...> using void_t = void;

template <bool, class = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool Test, class T = void> using enable_if_t = typename enable_if<Test, T>::type;
template <bool, class A, class B> struct conditional { using type = A; };
template <class A, class B> struct conditional<false, A, B> { using type = B; };
template <bool Test, class A, class B> using conditional_t = typename conditional<Test, A, B>::type;

#define __WL_TEST(name)                                              \
  template <class T> struct name : bool_constant<__##name(T)> {};    \
  template <class T> inline constexpr bool name##_v = __##name(T);
__WL_TEST(is_void) __WL_TEST(is_integral) __WL_TEST(is_floating_point) __WL_TEST(is_arithmetic)
__WL_TEST(is_signed) __WL_TEST(is_unsigned) __WL_TEST(is_pointer) __WL_TEST(is_reference)
__WL_TEST(is_lvalue_reference) __WL_TEST(is_rvalue_reference) __WL_TEST(is_const)
__WL_TEST(is_volatile) __WL_TEST(is_array) __WL_TEST(is_enum) __WL_TEST(is_class)
__WL_TEST(is_union) __WL_TEST(is_function) __WL_TEST(is_scalar) __WL_TEST(is_object)
__WL_TEST(is_fundamental) __WL_TEST(is_empty) __WL_TEST(is_pod) __WL_TEST(is_trivial)
__WL_TEST(is_trivially_copyable) __WL_TEST(is_standard_layout) __WL_TEST(is_destructible)
__WL_TEST(is_trivially_destructible) __WL_TEST(is_polymorphic)

#define __WL_RELATION(name)                                                       \
  template <class A, class B> struct name : bool_constant<__##name(A, B)> {};     \
  template <class A, class B> inline constexpr bool name##_v = __##name(A, B);
__WL_RELATION(is_same) __WL_RELATION(is_base_of) __WL_RELATION(is_convertible)
__WL_RELATION(is_assignable)

#define __WL_DERIVED_TEST(name, ...)                                              \
  template <class T, class... A> struct name : bool_constant<(__VA_ARGS__)> {};   \
  template <class T, class... A> inline constexpr bool name##_v = name<T, A...>::value;
__WL_DERIVED_TEST(is_constructible, __is_constructible(T, A...))
__WL_DERIVED_TEST(is_trivially_constructible, __is_trivially_constructible(T, A...))
__WL_DERIVED_TEST(is_default_constructible, __is_constructible(T))
__WL_DERIVED_TEST(is_copy_constructible, __is_constructible(T, __add_lvalue_reference(const T)))
__WL_DERIVED_TEST(is_move_constructible, __is_constructible(T, __add_rvalue_reference(T)))
__WL_DERIVED_TEST(is_nothrow_default_constructible, __is_nothrow_constructible(T))
__WL_DERIVED_TEST(is_nothrow_move_constructible, __is_nothrow_constructible(T, __add_rvalue_reference(T)))
__WL_DERIVED_TEST(is_copy_assignable, __is_assignable(T&, const T&))
__WL_DERIVED_TEST(is_move_assignable, __is_assignable(T&, T&&))
__WL_DERIVED_TEST(is_nothrow_move_assignable, __is_nothrow_assignable(T&, T&&))
__WL_DERIVED_TEST(is_null_pointer, __is_same(__remove_cv(T), nullptr_t))

#define __WL_TRANSFORM(name, ...)                               \
  template <class T> struct name { using type = __VA_ARGS__; }; \
  template <class T> using name##_t = typename name<T>::type;
#define __WL_BUILT_IN_TRANSFORM(name) __WL_TRANSFORM(name, __##name(T))
__WL_BUILT_IN_TRANSFORM(decay) __WL_BUILT_IN_TRANSFORM(remove_cv)
__WL_BUILT_IN_TRANSFORM(remove_const) __WL_BUILT_IN_TRANSFORM(remove_volatile)
__WL_BUILT_IN_TRANSFORM(remove_cvref) __WL_BUILT_IN_TRANSFORM(remove_pointer)
__WL_BUILT_IN_TRANSFORM(remove_extent) __WL_BUILT_IN_TRANSFORM(remove_all_extents)
__WL_BUILT_IN_TRANSFORM(add_pointer) __WL_BUILT_IN_TRANSFORM(add_lvalue_reference)
__WL_BUILT_IN_TRANSFORM(add_rvalue_reference) __WL_BUILT_IN_TRANSFORM(make_signed)
__WL_BUILT_IN_TRANSFORM(make_unsigned) __WL_BUILT_IN_TRANSFORM(underlying_type)
__WL_TRANSFORM(remove_reference, __remove_reference_t(T)) __WL_TRANSFORM(add_const, const T)
__WL_TRANSFORM(type_identity, T)

template <class T> add_rvalue_reference_t<T> declval() noexcept;

template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T> inline constexpr size_t alignment_of_v = alignof(T);
template <size_t Size, size_t Alignment = alignof(max_align_t)>
struct aligned_storage {
  struct type { alignas(Alignment) unsigned char bytes[Size]; };
};
template <size_t Size, size_t Alignment = alignof(max_align_t)>
using aligned_storage_t = typename aligned_storage<Size, Alignment>::type;

template <class...> struct conjunction : true_type {};
template <class T, class... More>
struct conjunction<T, More...> : conditional_t<bool(T::value), conjunction<More...>, false_type> {};
template <class...> struct disjunction : false_type {};
template <class T, class... More>
struct disjunction<T, More...> : conditional_t<bool(T::value), true_type, disjunction<More...>> {};
template <class T> struct negation : bool_constant<!T::value> {};
template <class... T> inline constexpr bool conjunction_v = conjunction<T...>::value;
template <class... T> inline constexpr bool disjunction_v = disjunction<T...>::value;

template <class...> struct common_type;
template <class... T> using common_type_t = typename common_type<T...>::type;
template <class T> struct common_type<T> : decay<T> {};
template <class A, class B>
struct common_type<A, B> : decay<decltype(true ? declval<A>() : declval<B>())> {};
template <class A, class B, class C, class... More>
struct common_type<A, B, C, More...> : common_type<common_type_t<A, B>, C, More...> {};

template <class F, class... A> using invoke_result_t = decltype(__builtin_invoke(declval<F>(), declval<A>()...));
template <class Void, class F, class... A> struct __invocation : false_type {};
template <class F, class... A>
struct __invocation<void_t<invoke_result_t<F, A...>>, F, A...> : true_type {
  using type = invoke_result_t<F, A...>;
};
template <class F, class... A> struct invoke_result : __invocation<void, F, A...> {};
__WL_DERIVED_TEST(is_invocable, __invocation<void, T, A...>::value)

template <class R, class F, class... A>
struct __gives : bool_constant<__is_void(R) || __is_convertible(invoke_result_t<F, A...>, R)> {};
__WL_DERIVED_TEST(is_invocable_r, conjunction_v<__invocation<void, A...>, __gives<T, A...>>)

#if __cplusplus >= 202002L
template <class A, class B> concept same_as = __is_same(A, B);
template <class A, class B> concept convertible_to = __is_convertible(A, B);
template <class T> concept integral = __is_integral(T);
template <class T> concept signed_integral = integral<T> && __is_signed(T);
template <class T> concept unsigned_integral = integral<T> && !signed_integral<T>;
template <class T> concept floating_point = __is_floating_point(T);
template <class F, class... A> concept invocable = is_invocable_v<F, A...>;
#endif

enum float_round_style {
  round_indeterminate = -1, round_toward_zero, round_to_nearest, round_toward_infinity,
  round_toward_neg_infinity
};
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };

template <class T, bool = __is_integral(T), bool = __is_floating_point(T)>
struct __limits {
  static constexpr bool is_specialized = false, is_integer = false, is_signed = false,
                        has_infinity = false, has_quiet_NaN = false;
  static constexpr int digits = 0;
  static constexpr T max() noexcept { return T(); }
  static constexpr T min() noexcept { return T(); }
  static constexpr T lowest() noexcept { return T(); }
  static constexpr T epsilon() noexcept { return T(); }
  static constexpr T infinity() noexcept { return T(); }
  static constexpr T quiet_NaN() noexcept { return T(); }
};
template <class T>
struct __limits<T, true, false> : __limits<T, false, false> {
  static constexpr bool is_specialized = true, is_integer = true, is_signed = __is_signed(T);
  static constexpr int digits = __is_same(T, bool) ? 1 : 8 * sizeof(T) - is_signed;
  static constexpr T __most = T(~__uint128_t() >> (128 - digits));
  static constexpr T __least = is_signed ? -__most - 1 : 0;
  static constexpr T max() noexcept { return __most; }
  static constexpr T min() noexcept { return __least; }
  static constexpr T lowest() noexcept { return __least; }
};
#define __WL_OF_FLOAT(what) \
  (sizeof(T) == 4 ? __FLT_##what##__ : sizeof(T) == 8 ? __DBL_##what##__ : __LDBL_##what##__)
template <class T>
struct __limits<T, false, true> {
  static constexpr bool is_specialized = true, is_integer = false, is_signed = true,
                        has_infinity = true, has_quiet_NaN = true, is_iec559 = true;
  static constexpr int digits = __WL_OF_FLOAT(MANT_DIG), digits10 = __WL_OF_FLOAT(DIG);
  static constexpr T max() noexcept { return __WL_OF_FLOAT(MAX); }
  static constexpr T min() noexcept { return __WL_OF_FLOAT(MIN); }
  static constexpr T lowest() noexcept { return -max(); }
  static constexpr T epsilon() noexcept { return __WL_OF_FLOAT(EPSILON); }
  static constexpr T infinity() noexcept { return __builtin_inff(); }
  static constexpr T quiet_NaN() noexcept { return __builtin_nanf(""); }
};
template <class T> struct numeric_limits : __limits<T> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};

template <class T> constexpr remove_reference_t<T>&& move(T&& value) noexcept {
  return static_cast<remove_reference_t<T>&&>(value);
}
template <class T> constexpr T&& forward(remove_reference_t<T>& value) noexcept {
  return static_cast<T&&>(value);
}
template <class T> constexpr T&& forward(remove_reference_t<T>&& value) noexcept {
  return static_cast<T&&>(value);
}
template <class T> constexpr const T& as_const(T& value) noexcept { return value; }
template <class T> constexpr T* addressof(T& value) noexcept { return __builtin_addressof(value); }
template <class T> void swap(T&, T&);
template <class T, class U = T> T exchange(T&, U&&);

template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T, class Less> const T& min(const T&, const T&, Less);
template <class T, class Less> const T& max(const T&, const T&, Less);
template <class T> T min(initializer_list<T>);
template <class T> T max(initializer_list<T>);
template <class T> constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return std::min(std::max(value, low), high);
}

template <class T, T... Items>
struct integer_sequence {
  using value_type = T;
  static constexpr size_t size() noexcept { return sizeof...(Items); }
};
template <size_t... Items> using index_sequence = integer_sequence<size_t, Items...>;
template <class T, T Count> using make_integer_sequence = __make_integer_seq<integer_sequence, T, Count>;
template <size_t Count> using make_index_sequence = make_integer_sequence<size_t, Count>;
template <class... T> using index_sequence_for = make_index_sequence<sizeof...(T)>;

#define __WL_COMPARABLE(T)                                                    \
  bool operator==(const T&) const, operator!=(const T&) const,                \
      operator<(const T&) const, operator<=(const T&) const,                  \
      operator>(const T&) const, operator>=(const T&) const;

template <class A, class B>
struct pair {
  using first_type = A;
  using second_type = B;
  A first;
  B second;
  constexpr pair() : first(), second() {}
  constexpr pair(const A& a, const B& b) : first(a), second(b) {}
  template <class C = A, class D = B, __WL_REQUIRES(__is_constructible(A, C) && __is_constructible(B, D))>
  constexpr pair(C&& a, D&& b) : first(std::forward<C>(a)), second(std::forward<D>(b)) {}
  template <class C, class D, __WL_REQUIRES(__is_constructible(A, C) && __is_constructible(B, D))>
  pair(const pair<C, D>&);
  __WL_COMPARABLE(pair)
};
template <class A, class B> pair(A, B) -> pair<A, B>;
template <class A, class B> constexpr pair<decay_t<A>, decay_t<B>> make_pair(A&& a, B&& b) {
  return pair<decay_t<A>, decay_t<B>>(std::forward<A>(a), std::forward<B>(b));
}

template <class> struct tuple_size;
template <size_t, class> struct tuple_element;
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
template <size_t I, class T> struct tuple_element<I, const T> { using type = const tuple_element_t<I, T>; };
template <class T> inline constexpr size_t tuple_size_v = tuple_size<T>::value;
template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <size_t I, class A, class B> struct tuple_element<I, pair<A, B>> : conditional<I == 0, A, B> {};
template <size_t I, class A, class B> conditional_t<I == 0, A, B>& get(pair<A, B>&);
template <size_t I, class A, class B> const conditional_t<I == 0, A, B>& get(const pair<A, B>&);
template <size_t I, class A, class B> conditional_t<I == 0, A, B>&& get(pair<A, B>&&);

struct in_place_t {};
inline constexpr in_place_t in_place{};
struct nothrow_t {};
extern const nothrow_t nothrow;
enum class align_val_t : size_t {};

struct type_info {
  virtual ~type_info();
  const char* name() const;
  size_t hash_code() const;
  bool operator==(const type_info&) const, operator!=(const type_info&) const;
};
struct exception {
  virtual ~exception();
  virtual const char* what() const noexcept;
};
struct bad_alloc : exception {};

}  // namespace std

void* operator new(size_t, const std::nothrow_t&) noexcept;
void* operator new[](size_t, const std::nothrow_t&) noexcept;
