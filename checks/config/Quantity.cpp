#include "checks/config/Quantity.h"

#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

std::optional<Int> parsePlain(llvm::StringRef text) {
  std::string digits = text.trim().str();
  std::erase(digits, '_');
  llvm::StringRef rest = digits;
  const unsigned radix = rest.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t value = 0;
  if (rest.getAsInteger(radix, value)) return std::nullopt;
  return value;
}

std::optional<Int> parseTerm(llvm::StringRef text) {
  text = text.trim();
  if (text == "INT_MAX" || text == "INT32_MAX") return kInt32.max();
  if (text == "UINT_MAX" || text == "UINT32_MAX") return kUInt32.max();
  if (!text.consume_front("2^") && !text.consume_front("2**")) return parsePlain(text);
  const std::optional<Int> exponent = parsePlain(text);
  if (!exponent || *exponent > 64) return std::nullopt;
  return powerOfTwo(static_cast<unsigned>(*exponent));
}

std::optional<Int> bytesIn(llvm::StringRef unit) {
  if (unit.equals_insensitive("B")) return 1;
  Int binary = 1;
  Int decimal = 1;
  for (const std::string prefix : {"K", "M", "G", "T"}) {
    binary *= 1024;
    decimal *= 1000;
    if (unit.equals_insensitive(prefix + "iB") || unit.equals_insensitive(prefix)) return binary;
    if (unit.equals_insensitive(prefix + "B")) return decimal;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Int> parseCount(llvm::StringRef text) {
  const size_t minus = text.find('-');
  const std::optional<Int> first = parseTerm(text.take_front(minus));
  const std::optional<Int> second =
      minus == llvm::StringRef::npos ? 0 : parseTerm(text.drop_front(minus + 1));
  if (!first || !second || !kUInt64.holds(*first - *second)) return std::nullopt;
  return *first - *second;
}

std::optional<Int> parseBytes(llvm::StringRef text) {
  const llvm::StringRef number = text.take_until(llvm::isAlpha);
  const auto [whole, fraction] = number.trim().split('.');
  const std::optional<Int> digits = parsePlain((whole + fraction).str());
  const std::optional<Int> unit = bytesIn(text.drop_front(number.size()).trim());
  if (!digits || !unit) return std::nullopt;
  Int bytes = *digits * *unit;
  for (size_t i = 0; i < fraction.size(); ++i) bytes /= 10;
  if (bytes <= 0 || !kUInt64.holds(bytes)) return std::nullopt;
  return bytes;
}

}  // namespace widthlint
