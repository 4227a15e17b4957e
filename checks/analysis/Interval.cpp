#include "checks/analysis/Interval.h"

namespace widthlint {
namespace {

constexpr Interval kEitherTruth{0, 1};

Int magnitude(Interval a) { return std::max(-a.low, a.high); }

Interval truthRange(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

Int fillBelowTopBit(Int value) {
  Int filled = 0;
  while (filled < value) filled = filled * 2 + 1;
  return saturate(filled);
}

Interval quotientRange(Interval a, Interval b) {
  if (b.low < 0) return {-magnitude(a), magnitude(a)};
  const Int least = std::max<Int>(b.low, 1);
  const Int most = std::max<Int>(b.high, 1);
  return {a.low == -kInfinity ? a.low : a.low / (a.low < 0 ? least : most),
          a.high == kInfinity ? a.high : a.high / (a.high < 0 ? most : least)};
}

Interval remainderRange(Interval a, Interval b) {
  if (a.low >= 0 && a.high < b.low) return a;
  if (a.low >= 0 && a.high < kInfinity && b.isPoint() && b.low > 0 &&
      a.low / b.low == a.high / b.low)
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

Interval wrappedRange(Interval a, IntType type) {
  const bool inOnePeriod =
      magnitude(a) < kInfinity && type.wrap(a.high) - type.wrap(a.low) == a.high - a.low;
  return inOnePeriod ? Interval{type.wrap(a.low), type.wrap(a.high)} : Interval::of(type);
}

}  // namespace

Interval productOfAnySigns(const Interval& a, const Interval& b) {
  const auto [low, high] =
      std::minmax({saturatingProduct(a.low, b.low), saturatingProduct(a.low, b.high),
                   saturatingProduct(a.high, b.low), saturatingProduct(a.high, b.high)});
  return {low, high};
}

Interval resultRange(Op op, IntType type, const Interval& a, const Interval& b, const Interval& c) {
  const bool isDivisionOrBitwise = op == Op::Div || op == Op::Rem || op == Op::Shl ||
                                   op == Op::Shr || op == Op::And || op == Op::Or || op == Op::Xor;
  if (isDivisionOrBitwise && a.isPoint() && b.isPoint())
    if (const auto exact = applyIdeal(op, a.low, b.low)) return Interval::point(saturate(*exact));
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
    case Op::Div: return quotientRange(a, b);
    case Op::Rem: return remainderRange(a, b);
    case Op::Shl: return a * powerRange(b);
    case Op::Shr: return quotientRange(a, powerRange(b)) + Interval{a.low < 0 ? -1 : 0, 0};
    case Op::And:
      if (type.isBool()) return truthRange(a.low == 1 && b.low == 1, a.high == 0 || b.high == 0);
      return maskedRange(a, b);
    case Op::Or:
      if (type.isBool()) return truthRange(a.low == 1 || b.low == 1, a.high == 0 && b.high == 0);
      [[fallthrough]];
    case Op::Xor:
      if (type.isBool()) return kEitherTruth;
      if (a.low < 0 || b.low < 0) return {};
      return Interval{0, fillBelowTopBit(std::max(a.high, b.high))}.meet({0, (a + b).high});
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Less: return truthRange(a.high < b.low, a.low >= b.high && b.high < kInfinity);
    case Op::LessEqual: return truthRange(a.high <= b.low && a.high<kInfinity, a.low> b.high);
    case Op::Equal: return truthRange(a.isPoint() && a == b, a.meet(b).empty());
    case Op::NotEqual: return truthRange(a.meet(b).empty(), a.isPoint() && a == b);
    case Op::Select: return a.isPoint() ? (a.low != 0 ? b : c) : b.hull(c);
  }
  return {};
}

}  // namespace widthlint
