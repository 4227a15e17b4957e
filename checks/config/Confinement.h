#pragma once

// A pull request may include, link to or force-include any file of the machine, and the report of a
// public CI job would then quote it. So a confined process reads sources only from places that it
// was told to trust. Any other file is missing, whether it exists or not.

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// From now on, and in the processes that this one forks.
void confineSources();
bool areSourcesConfined();

/// Allows what lies under the folder, except git's own files. Its links must end in a trusted
/// place.
void trustCheckout(llvm::StringRef folder);
/// Allows a file or a folder of the machine, wherever its links lead.
void trustInstalled(llvm::StringRef path);

/// Whether a source may be read there. A link that leads nowhere is like one that leads outside.
bool isTrusted(llvm::StringRef path);

}  // namespace widthlint
