#pragma once

// Reads what one C or C++ declaration declares from its tokens, without knowing which names are
// types or macros.

#include "driver/gate/impact/Declarations.h"

namespace widthlint {

/// Sets `defines`, `isOpaque` and `hasCode`.
void describeNames(llvm::ArrayRef<SourceToken> code, Declaration& declaration);

/// For code that ends in `}`: whether that closes a type or an initializer, and not a function.
bool needsSemicolon(llvm::ArrayRef<SourceToken> code);

/// What is between the braces of an enumeration. Empty for other code.
llvm::ArrayRef<SourceToken> enumeratorsIn(llvm::ArrayRef<SourceToken> code);

}  // namespace widthlint
