// <bit>. No other header includes it, since many projects in C++17 define these names themselves.
#pragma once
#include "traits.h"

namespace std {
template <class To, class From> constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}
template <class T> constexpr int popcount(T value) { return __builtin_popcountg(value); }
template <class T> constexpr int bit_width(T value) { return value ? 64 - __builtin_clzll(value) : 0; }
template <class T> constexpr T bit_ceil(T value) { return value <= 1 ? 1 : T(1) << bit_width(value - 1); }
template <class T> constexpr T bit_floor(T value) { return value ? T(1) << (bit_width(value) - 1) : 0; }
}  // namespace std
