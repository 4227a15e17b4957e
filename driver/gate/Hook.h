#pragma once

// pre-commit runs one command for a commit, for a push and for `--all-files`, and tells them apart
// only by its variables and by the files that it lists.

#include "driver/gate/Revisions.h"

namespace widthlint {

/// The change that the hook is to judge. Nothing if it was asked for files, whatever has changed.
/// `listed` are the absolute paths that pre-commit gave.
llvm::Expected<std::optional<Change>> changeOfHook(const Repository& repository,
                                                   const std::set<std::string>& listed);

}  // namespace widthlint
