#pragma once

#include "llvm/Support/JSON.h"

namespace widthlint {

/// JSON holds only Unicode, while paths and source text hold any bytes. Each byte that is not
/// UTF-8 becomes the private-use character U+F700 + byte, which `fromJsonText` turns back.
std::string toJsonText(std::string_view bytes);
std::string fromJsonText(std::string_view text);

/// Parses a user's file, which may have a byte-order mark or be UTF-16. Refuses nesting so deep
/// that it would exhaust the stack.
llvm::Expected<llvm::json::Value> parseJsonFile(llvm::StringRef bytes);

}  // namespace widthlint
