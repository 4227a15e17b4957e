#pragma once

// A hook and a workflow install widthlint from a wheel, so `init` must know where one is.

#include <string>

#include "llvm/Support/Error.h"

namespace widthlint {

/// A URL, or the absolute path of a wheel of this version. `named` is either, or a folder that
/// holds one. If it is empty, this is the wheel from which pip installed this program, or empty.
llvm::Expected<std::string> findWheel(const std::string& named);

}  // namespace widthlint
