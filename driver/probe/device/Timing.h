#pragma once

#include "driver/probe/device/Gpu.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// Compares two launches that do the same work: registers, the device's time by graph replay, and
/// the time from launch to completion as the host sees it. The two alternate, after a warm-up.
llvm::json::Object compareCost(Gpu& gpu, const GpuLaunch& narrow, const GpuLaunch& wide);

}  // namespace widthlint::probing
