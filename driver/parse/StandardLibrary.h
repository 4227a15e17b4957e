#pragma once

// The installed C++ library is nine tenths of the tokens of an ordinary file, and the analysis
// needs only its declarations. So a file is first read with the few in standins/std. If it turns
// out to need more, by a header, a name or an error, it is read again with the installed library.

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace clang {
class Diagnostic;
}

namespace widthlint {

/// The text that stands in for `#include <spelling>`, if that is a header of the C++ library.
/// One that `isInstalled` is covered even if its names are not, since few of its includers use any.
std::optional<std::string> standardHeader(llvm::StringRef spelling, bool isInstalled);

/// Whether the installed library might not have given this error, or the error of this note.
bool mayBlameStandIn(const clang::Diagnostic& diagnostic);

}  // namespace widthlint
