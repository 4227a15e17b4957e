#pragma once

// To probe a real kernel, a machine with a GPU needs source that compiles without the project. This
// extracts the kernel and what it uses from the AST, and instruments the access in question. It is
// the only step of a probe that needs Clang, so it may run on another machine than the rest.

#include "driver/probe/kernel/Bundle.h"

namespace widthlint::probing {

struct PrepareOptions {
  // As they were for `widthlint check`.
  std::optional<std::string> buildFolder;
  std::vector<std::string> compilerFlags;
  /// A repaired copy of the working directory, or of the one file. Without one, each finding's own
  /// fix is applied to a copy in memory.
  std::optional<std::string> repaired;
};

/// Gives each finding its instrumented kernel, before and after the repair, or the reason why not.
/// Runs none of the code.
llvm::Error prepareKernels(Bundle& bundle, const PrepareOptions& options);

}  // namespace widthlint::probing
