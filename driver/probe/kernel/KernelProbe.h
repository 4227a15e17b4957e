#pragma once

// Confirms a finding in the user's real kernel. It launches the instrumented source from ../prepare
// on sparse buffers, and observes which offset the suspect access uses.

#include "driver/probe/device/Isolation.h"
#include "driver/probe/kernel/LoadedKernel.h"

namespace widthlint::probing {

struct KernelRun {
  const Replay& replay;
  const Inputs& witness;
  double seconds;  ///< The limit for one launch.
  Watchdog& watchdog;
};

/// Launches a real kernel at the controls and at the witness. The verdict is "confirmed" if it used
/// the wrapped offset, "refuted" if it used the intended one, "inconclusive" if it used neither,
/// and "skipped" if it could not run to its end.
llvm::json::Object probeKernel(const KernelRun& run, const KernelSource& source,
                               LoadedKernel& kernel, Width hostWidth);

/// The source with its hooks turned off.
CudaSource unwatched(const KernelSource& source);

/// Times two kernels that were compiled `unwatched`, on the whole of a small shape.
llvm::json::Object measureKernelCost(const KernelRun& run, const KernelPlan& plan,
                                     LoadedKernel& original, LoadedKernel& repaired);

}  // namespace widthlint::probing
