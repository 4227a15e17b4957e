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

inline Int saturate(Int value) { return std::clamp(value, -kInfinity, kInfinity); }

inline Int saturatingProduct(Int a, Int b) {
  const auto isSmall = [](Int x) { return x == static_cast<int64_t>(x); };
  if (isSmall(a) && isSmall(b))
    return saturate(Int{static_cast<int64_t>(a)} * static_cast<int64_t>(b));
  if (a >= kInfinity && b > 0) return kInfinity;
  if (b >= kInfinity && a > 0) return kInfinity;
  Int product = 0;
  if (__builtin_mul_overflow(a, b, &product)) return (a < 0) == (b < 0) ? kInfinity : -kInfinity;
  return saturate(product);
}

inline Interval operator-(Interval a) { return {-a.high, -a.low}; }

inline Interval operator+(Interval a, Interval b) {
  return {a.low == -kInfinity || b.low == -kInfinity ? -kInfinity : saturate(a.low + b.low),
          a.high == kInfinity || b.high == kInfinity ? kInfinity : saturate(a.high + b.high)};
}

inline Interval operator-(Interval a, Interval b) { return a + -b; }

Interval productOfAnySigns(const Interval& a, const Interval& b);

[[gnu::always_inline]] inline Interval operator*(const Interval& a, const Interval& b) {
  if (a.low < 0 || b.low < 0) return productOfAnySigns(a, b);
  return {saturatingProduct(a.low, b.low), saturatingProduct(a.high, b.high)};
}

Interval divisionOrBitwiseRange(Op op, IntType type, const Interval& a, const Interval& b);

inline Interval truthRange(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

inline Interval wrappedRange(const Interval& a, IntType type) {
  const Interval all = Interval::of(type);
  if (a.within(all)) return a;
  if (a.low == -kInfinity || a.high == kInfinity) return all;
  const Interval wrapped{type.wrap(a.low), type.wrap(a.high)};
  return wrapped.high - wrapped.low == a.high - a.low ? wrapped : all;
}

/// What `op` can give in ideal arithmetic. Convert wraps into `type`. A divisor of 0 counts as 1:
/// such a result is never used. It is inline since propagating ranges is a sixth of a run.
[[gnu::always_inline]] inline Interval resultRange(Op op, IntType type, const Interval& a,
                                                   const Interval& b, const Interval& c) {
  switch (op) {
    case Op::Constant:
    case Op::Input:
    case Op::Copy: return a;
    case Op::Convert: return wrappedRange(a, type);
    case Op::Negate: return -a;
    case Op::Not: return truthRange(a.high == 0, a.low == 1);
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Counter: return a + b * c;
    case Op::And:
      if (!type.isBool()) break;
      return truthRange(a.low == 1 && b.low == 1, a.high == 0 || b.high == 0);
    case Op::Or:
      if (!type.isBool()) break;
      return truthRange(a.low == 1 || b.low == 1, a.high == 0 && b.high == 0);
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Less: return truthRange(a.high < b.low, a.low >= b.high && b.high < kInfinity);
    case Op::LessEqual: return truthRange(a.high <= b.low && a.high != kInfinity, b.high < a.low);
    case Op::Equal: return truthRange(a.isPoint() && a == b, a.meet(b).empty());
    case Op::NotEqual: return truthRange(a.meet(b).empty(), a.isPoint() && a == b);
    case Op::Select: return a.isPoint() ? (a.low != 0 ? b : c) : b.hull(c);
    default: break;
  }
  return divisionOrBitwiseRange(op, type, a, b);
}

}  // namespace widthlint
