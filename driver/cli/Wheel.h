#pragma once

// A hook and a workflow install widthlint from a wheel, so `init` must know where one is.

#include <optional>
#include <string>

#include "llvm/Support/Error.h"

namespace widthlint {

/// The URL or the absolute path of the wheel from which pip installed this program, if it did.
std::optional<std::string> installedWheel();

/// The URL or the absolute path of the wheel at `named`: a URL, a file, or a folder that holds a
/// wheel of this version.
llvm::Expected<std::string> findWheel(const std::string& named);

}  // namespace widthlint
