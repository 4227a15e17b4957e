#include "checks/model/Integer.h"

#include <algorithm>

namespace widthlint {

std::string toString(Int value) {
  std::string digits;
  auto magnitude = static_cast<unsigned __int128>(value);
  if (value < 0) magnitude = -magnitude;
  do {
    digits += static_cast<char>('0' + static_cast<int>(magnitude % 10));
    magnitude /= 10;
  } while (magnitude != 0);
  if (value < 0) digits += '-';
  std::ranges::reverse(digits);
  return digits;
}

std::optional<Int> parseInt(std::string_view decimal) {
  // Any number of this many digits fits an `Int`.
  constexpr size_t kMostDigits = 38;
  const bool negative = decimal.starts_with('-');
  if (negative) decimal.remove_prefix(1);
  if (decimal.empty() || decimal.size() > kMostDigits) return std::nullopt;
  Int value = 0;
  for (const char digit : decimal) {
    if (digit < '0' || digit > '9') return std::nullopt;
    value = value * 10 + (digit - '0');
  }
  return negative ? -value : value;
}

std::string toString(IntType type) {
  return (type.isSigned ? "i" : "u") + std::to_string(type.bits);
}

std::optional<IntType> parseIntType(std::string_view name) {
  if (!name.starts_with('i') && !name.starts_with('u')) return std::nullopt;
  const std::optional<Int> bits = parseInt(name.substr(1));
  if (!bits || *bits < 1 || *bits > 64) return std::nullopt;
  return IntType{static_cast<uint8_t>(*bits), name.front() == 'i'};
}

std::string displayName(IntType type) {
  return (type.isSigned ? "int" : "uint") + std::to_string(type.bits);
}

}  // namespace widthlint
