// The part of Thrust that carries integers and pointers. Most algorithms are left unknown.
#pragma once
#include <vector>

#include "cuda_runtime.h"
#include "iterators.h"
#include "libcudacxx.h"

#define THRUST_VERSION 200800

namespace thrust {

using std::get;
using std::make_pair;
using std::make_tuple;
using std::max;
using std::min;
using std::pair;
using std::tuple;

template <class T>
struct complex {
  T real_, imag_;
  complex() = default;
  constexpr complex(T real, T imag = 0) : real_(real), imag_(imag) {}
  constexpr T real() const { return real_; }
  constexpr T imag() const { return imag_; }
};

template <class T>
T* raw_pointer_cast(T* pointer) { return pointer; }

template <class T, class Allocator = void>
struct device_vector : std::vector<T> {
  using std::vector<T>::vector;
  template <class Other, class = typename Other::value_type>
  device_vector(const Other&);
  device_vector() = default;
};

template <class T, class Allocator = void>
using host_vector = device_vector<T, Allocator>;

}  // namespace thrust
