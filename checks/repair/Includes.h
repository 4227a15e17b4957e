#pragma once

#include "checks/repair/Source.h"

namespace widthlint::repair {

/// Visits `file` and the project's headers that it includes, until one is enough.
bool forEachProjectFile(clang::FileID file, const Source& source,
                        llvm::function_ref<bool(clang::FileID)> isEnough);

/// The `#include` of `header`, unless `file` or a header that it names already has what it offers.
/// Going by the text, and not by what is declared, gives the same fix with any set of headers.
std::optional<Edit> includeOf(Header header, clang::FileID file, const Source& source);

}  // namespace widthlint::repair
