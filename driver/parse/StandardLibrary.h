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

/// The text that stands in for `#include <spelling>`, if a small part of the stand-in serves.
std::optional<std::string> smallStandardHeader(llvm::StringRef spelling);

/// Whether it is any other header of the C++ library. One that `isInstalled` is covered even if its
/// names are not, since few of its includers use any.
bool needsWholeCxxStandIn(llvm::StringRef spelling, bool isInstalled);

/// Whether the installed library might not have given this error, or the error of this note.
bool mayBlameStandIn(const clang::Diagnostic& diagnostic);

}  // namespace widthlint
