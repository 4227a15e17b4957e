#include "checks/analysis/Interval.h"

namespace widthlint {
namespace {

constexpr Interval kEitherTruth{0, 1};

Int magnitude(Interval a) { return std::max(-a.low, a.high); }

Int fillBelowTopBit(Int value) {
  Int filled = 0;
  while (filled < value) filled = filled * 2 + 1;
  return saturate(filled);
}

Interval quotientRange(Interval a, Interval b) {
  if (b.low < 0) return {-magnitude(a), magnitude(a)};
  const Int least = std::max<Int>(b.low, 1);
  const Int most = std::max<Int>(b.high, 1);
  return {a.low == -kInfinity ? a.low : quotient(a.low, a.low < 0 ? least : most),
          a.high == kInfinity ? a.high : quotient(a.high, a.high < 0 ? most : least)};
}

Interval remainderRange(Interval a, Interval b) {
  if (a.low >= 0 && a.high < b.low) return a;
  if (a.low >= 0 && a.high < kInfinity && b.isPoint() && b.low > 0 &&
      quotient(a.low, b.low) == quotient(a.high, b.low))
    return {a.low % b.low, a.high % b.low};
  const Int most = magnitude(b) == kInfinity ? kInfinity : std::max<Int>(magnitude(b) - 1, 0);
  return a.hull(Interval::point(0)).meet({-most, most});
}

Interval powerRange(Interval amount) {
  return {Int{1} << std::clamp<Int>(amount.low, 0, 63),
          Int{1} << std::clamp<Int>(amount.high, 0, 63)};
}

Interval maskedRange(Interval a, Interval b) {
  if (a.low >= 0 && b.low >= 0 && !(b.isPoint() && b.low > a.high))
    return {0, std::min(a.high, b.high)};
  if (b.low >= 0 && a.low < 0) return {0, b.high};
  return a.low >= 0 ? Interval{0, a.high} : Interval{-kInfinity, std::max(a.high, b.high)};
}

Interval unionOfBitsRange(Interval a, Interval b) {
  const Int most = fillBelowTopBit(std::max({a.high, b.high, Int{0}}));
  if (a.low < 0 || b.low < 0) return {std::min(a.low, b.low), most};
  return {std::max(a.low, b.low), std::min(most, (a + b).high)};
}

}  // namespace

Interval productOfAnySigns(const Interval& a, const Interval& b) {
  const auto [low, high] =
      std::minmax({saturatingProduct(a.low, b.low), saturatingProduct(a.low, b.high),
                   saturatingProduct(a.high, b.low), saturatingProduct(a.high, b.high)});
  return {low, high};
}

Interval divisionOrBitwiseRange(Op op, IntType type, const Interval& a, const Interval& b) {
  if (a.isPoint() && b.isPoint())
    if (const auto exact = applyIdeal(op, a.low, b.low)) return Interval::point(saturate(*exact));
  switch (op) {
    case Op::Div: return quotientRange(a, b);
    case Op::Rem: return remainderRange(a, b);
    case Op::Shl: return a * powerRange(b);
    case Op::Shr: return quotientRange(a, powerRange(b)) + Interval{a.low < 0 ? -1 : 0, 0};
    case Op::And: return maskedRange(a, b);
    default:
      if (type.isBool()) return kEitherTruth;
      if (op == Op::Or) return unionOfBitsRange(a, b);
      return a.low < 0 || b.low < 0 ? Interval{} : Interval{0, unionOfBitsRange(a, b).high};
  }
}

}  // namespace widthlint
