#pragma once

// A data member makes Clang instantiate its type. For the containers inside PyTorch's own classes,
// that is a quarter of the time that a preamble takes, and no kernel depends on them.

#include "driver/parse/tokens/Head.h"

namespace widthlint {

/// Code that declares this class lets it stand for the type of hidden state. Its name tells the ABI
/// check that a layout is unknown.
inline constexpr llvm::StringLiteral kOmittedType = "__widthlint_omitted";

/// Says of each declaration whether it is hidden state: a private member with a template's type, in
/// a third-party class that owns heap memory and so never reaches a device.
std::vector<bool> findHiddenState(const Outline& code, llvm::ArrayRef<Head> heads);

}  // namespace widthlint
