#pragma once

#include "checks/model/Integer.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// A count below 2^64: "65535", "65_535", "0xffff", "2^16", "2^16 - 1" or "INT_MAX".
std::optional<Int> parseCount(llvm::StringRef text);

/// A positive number of bytes below 2^64, with its unit: "80 GiB", "1.5TB", "4096 B".
std::optional<Int> parseBytes(llvm::StringRef text);

}  // namespace widthlint
