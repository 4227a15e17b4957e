#pragma once

#include <optional>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

struct StandardInteger {
  unsigned bits;
  bool isSigned;
};

/// What a name such as `uint32_t` or `size_t` means on a 64-bit target.
std::optional<StandardInteger> standardIntegerType(llvm::StringRef name);

}  // namespace widthlint
