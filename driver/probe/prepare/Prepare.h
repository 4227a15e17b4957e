#pragma once

#include "driver/probe/kernel/Bundle.h"

namespace widthlint::probing {

struct PrepareOptions {
  // As they were for `widthlint check`.
  std::string buildFolder;
  std::vector<std::string> compilerFlags;
  /// A repaired copy of the working directory, or of the one file. If empty, each finding's own
  /// fix is applied to a copy in memory.
  std::string repaired;
};

/// Gives each finding its instrumented kernel, before and after the repair, or the reason why not.
/// Runs none of the code.
llvm::Error prepareKernels(Bundle& bundle, const PrepareOptions& options);

}  // namespace widthlint::probing
