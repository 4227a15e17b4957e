#pragma once

// Compressed fields that say where they end, for workers' answers and the cache.

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

std::string pack(llvm::StringRef bytes);

/// Takes one field off the front, still packed. It comes from this program, or has passed a
/// checksum.
llvm::StringRef takeField(llvm::StringRef& fields);

/// Nothing if it cannot be decompressed.
std::optional<std::string> unpack(llvm::StringRef field);

}  // namespace widthlint
