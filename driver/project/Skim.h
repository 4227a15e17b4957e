#pragma once

#include <string>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// C-family text without its comments, and with continued lines joined.
std::string withoutComments(llvm::StringRef text);

/// Whether the text is only directives and prototypes, so that preprocessing it would be wasted.
bool definesNoFunction(llvm::StringRef text);

}  // namespace widthlint
