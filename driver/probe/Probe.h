#pragma once

#include "driver/probe/Options.h"
#include "driver/probe/kernel/Bundle.h"

namespace widthlint::probing {

/// Fails if a source file that the findings name has changed since the report was written.
llvm::Error checkFresh(const Report& report);

/// Gives every finding its `probe`. It does so on failure too: all are then skipped, for that
/// reason. `kernels` has one plan for each finding, or none.
llvm::Error probeFindings(Report& report, std::span<const KernelPlan> kernels,
                          const ProbeOptions& options);

}  // namespace widthlint::probing
