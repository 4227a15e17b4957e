#pragma once

#include <algorithm>

#include "checks/model/Operation.h"

namespace widthlint {

/// Bounds saturate here, far past any 64-bit value, and then stand for infinity.
constexpr Int kInfinity = powerOfTwo(100);

struct Interval {
  Int low = -kInfinity;
  Int high = kInfinity;

  static constexpr Interval point(Int value) { return {value, value}; }
  static constexpr Interval of(IntType type) { return {type.min(), type.max()}; }
  static constexpr Interval atLeast(Int value) { return {value, kInfinity}; }
  static constexpr Interval atMost(Int value) { return {-kInfinity, value}; }

  constexpr bool empty() const { return low > high; }
  constexpr bool isPoint() const { return low == high && low > -kInfinity && low < kInfinity; }
  constexpr bool contains(Int value) const { return low <= value && value <= high; }
  constexpr bool within(Interval other) const { return other.low <= low && high <= other.high; }
  constexpr Interval meet(Interval other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  constexpr Interval hull(Interval other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }

  friend constexpr bool operator==(Interval, Interval) = default;
};

Int saturatingProduct(Int a, Int b);

Interval operator-(Interval a);
Interval operator+(Interval a, Interval b);
Interval operator-(Interval a, Interval b);
Interval operator*(Interval a, Interval b);

/// What `op` can give in ideal arithmetic. Convert wraps into `type`. A divisor of 0 counts as 1:
/// such a result is never used.
Interval resultRange(Op op, IntType type, Interval a, Interval b, Interval c);

}  // namespace widthlint
