// cuda::std mirrors the standard library, which serves in its place.
#pragma once
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#if __has_include(<span>)
#include <span>
#endif

namespace cuda {

namespace std {
using namespace ::std;
}

template <class A, class B>
constexpr auto ceil_div(A a, B b) { return a / b + (a % b != 0); }

template <class A, class B>
constexpr auto round_up(A a, B b) { return ceil_div(a, b) * b; }

template <class Result, class Function>
Function proclaim_return_type(Function function) { return function; }

}  // namespace cuda
