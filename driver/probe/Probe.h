#pragma once

// A finding is a prediction, and a probe tests it by running code at the breaking size. It can run
// the finding's index arithmetic alone (generated/), the real kernel with instrumentation
// (kernel/), or the user's own entry point (entry/). Buffers of billions of elements are mapped
// sparsely (device/), so that little memory is needed.

#include "driver/probe/Options.h"
#include "driver/probe/kernel/Bundle.h"

namespace widthlint::probing {

/// Fails if a source file that the findings name has changed since the report was written.
llvm::Error checkFresh(const Report& report);

/// Gives every finding its `probe`. It does so on failure too: all are then skipped, for that
/// reason. `kernels` has one plan for each finding, or none.
llvm::Error probeFindings(Report& report, std::span<const KernelPlan> kernels,
                          const ProbeOptions& options);

// These amend the outcomes that `probeFindings` gave.
/// A chain that is right does not refute a finding whose other steps were not judged.
void addWhatSetLeft(Bundle& bundle);
/// An entry point's evidence outranks all other.
void addEntryEvidence(ReportedFinding& finding, llvm::json::Object entry);

}  // namespace widthlint::probing
