#pragma once

#include <string>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// A collision-resistant hash of a list of strings, in hex.
std::string digestOf(llvm::ArrayRef<llvm::StringRef> parts);

/// Differs between any two builds of this program or of the libraries that it has loaded.
std::string programIdentity();

}  // namespace widthlint
