#pragma once

#include "driver/probe/device/Nvrtc.h"

namespace widthlint::probing {

/// Lines that enclose an optional part of a source. A statement gives its place, so that the report
/// can name it. Parts may nest.
std::string optionalStart(const std::optional<std::string>& place = std::nullopt);
std::string optionalEnd();

/// Compiles `source`, leaving out the innermost optional part around each error until none is left.
/// Afterwards `source` is what was last compiled; if that succeeded, it has no more markers.
Compiled compileWithPruning(const Nvrtc& nvrtc, CudaSource& source);

}  // namespace widthlint::probing
