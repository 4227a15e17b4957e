#include "driver/parse/tokens/StandardIntegers.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {

std::optional<StandardInteger> standardIntegerType(llvm::StringRef name) {
  if (!name.consume_back("_t")) return std::nullopt;
  if (llvm::is_contained({"size", "uintptr"}, name)) return StandardInteger{64, false};
  if (llvm::is_contained({"ssize", "ptrdiff", "intptr"}, name)) return StandardInteger{64, true};
  const bool isSigned = !name.consume_front("u");
  unsigned bits = 0;
  if (!name.consume_front("int") || name.getAsInteger(10, bits) ||
      !llvm::is_contained({8U, 16U, 32U, 64U}, bits))
    return std::nullopt;
  return StandardInteger{bits, isSigned};
}

}  // namespace widthlint
