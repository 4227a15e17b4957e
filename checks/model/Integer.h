#pragma once

// Integers wide enough to hold what a 64-bit computation should have given, and the machine types
// that they may not fit.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace widthlint {

/// Holds every machine integer, and the product of any two 32-bit ones with room to spare.
using Int = __int128;

constexpr Int powerOfTwo(unsigned exponent) { return Int{1} << exponent; }

/// `a / b`. Nearly all operands fit 64 bits, where it is one instruction and no library call.
constexpr Int quotient(Int a, Int b) {
  if ((a | b) >> 64 != 0) return a / b;
  return static_cast<uint64_t>(a) / static_cast<uint64_t>(b);
}

struct IntType {
  uint8_t bits = 32;
  bool isSigned = true;

  constexpr Int min() const { return isSigned ? -powerOfTwo(bits - 1) : 0; }
  constexpr Int max() const { return powerOfTwo(isSigned ? bits - 1 : bits) - 1; }
  constexpr bool holds(Int value) const { return min() <= value && value <= max(); }
  constexpr bool holds(IntType other) const { return holds(other.min()) && holds(other.max()); }
  constexpr bool isBool() const { return bits == 1; }
  constexpr bool isWide() const { return bits >= 64; }
  constexpr bool isNarrow() const { return !isBool() && !isWide(); }

  /// What a two's complement machine keeps of `value`.
  constexpr Int wrap(Int value) const {
    const Int low = value & (powerOfTwo(bits) - 1);
    return low > max() ? low - powerOfTwo(bits) : low;
  }

  friend constexpr bool operator==(IntType, IntType) = default;
};

constexpr IntType kBool{1, false};
constexpr IntType kInt32{32, true};
constexpr IntType kUInt32{32, false};
constexpr IntType kInt64{64, true};
constexpr IntType kUInt64{64, false};

/// C's integer promotion.
constexpr IntType promoted(IntType type) { return type.bits < 32 ? kInt32 : type; }

/// C's usual arithmetic conversions.
constexpr IntType commonType(IntType a, IntType b) {
  a = promoted(a);
  b = promoted(b);
  if (a.bits != b.bits) return a.bits > b.bits ? a : b;
  return {a.bits, a.isSigned && b.isSigned};
}

std::string toString(Int value);
std::optional<Int> parseInt(std::string_view decimal);

/// "i32", "u64", "u1".
std::string toString(IntType type);
std::optional<IntType> parseIntType(std::string_view name);

/// "int32", "uint64": the name used in messages.
std::string displayName(IntType type);

}  // namespace widthlint
