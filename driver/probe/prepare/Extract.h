#pragma once

#include "driver/probe/kernel/Bundle.h"
#include "driver/probe/prepare/Watch.h"

namespace widthlint::probing {

/// One file with the kernel that reaches `watch`, what it needs from its project, and the hooks.
llvm::Expected<KernelSource> extractKernel(const Code& code, const Pieces& pieces,
                                           const Finding& finding, const Watch& watch,
                                           bool repaired);

}  // namespace widthlint::probing
