#include "driver/project/Packing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

// A field is "SIZE_OF_REST UNPACKED_SIZE BYTES".

namespace widthlint {
namespace {

namespace zstd = llvm::compression::zstd;

size_t takeNumber(llvm::StringRef& text) {
  size_t number = 0;
  if (!text.consumeInteger(10, number)) text.consume_front(" ");
  return number;
}

}  // namespace

std::string pack(llvm::StringRef bytes) {
  llvm::SmallVector<uint8_t> packed;
  zstd::compress(llvm::arrayRefFromStringRef(bytes), packed, zstd::BestSpeedCompression);
  const std::string size = std::to_string(bytes.size());
  return llvm::join_items(' ', std::to_string(size.size() + 1 + packed.size()), size,
                          llvm::toStringRef(packed));
}

llvm::StringRef takeField(llvm::StringRef& fields) {
  const size_t size = takeNumber(fields);
  return std::exchange(fields, fields.substr(size)).take_front(size);
}

std::optional<std::string> unpack(llvm::StringRef field) {
  size_t size = takeNumber(field);
  std::string bytes(size, '\0');
  if (llvm::errorToBool(zstd::decompress(llvm::arrayRefFromStringRef(field),
                                         reinterpret_cast<uint8_t*>(bytes.data()), size)))
    return std::nullopt;
  return bytes;
}

}  // namespace widthlint
