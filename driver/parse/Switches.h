#pragma once

#include "driver/parse/Flags.h"

namespace widthlint {

/// Other flags under which the preprocessor might keep blocks of kernel code that it skipped: the
/// build switches that they ask for, such as `USE_CUDA`, or another architecture. `fileSize` is
/// that of the file that holds the blocks.
std::vector<Flags> flagsThatMayReveal(const std::vector<std::string>& skippedBlocks,
                                      size_t fileSize, const Flags& flags);

/// The directive of a skipped block that makes up most of the file, or nothing.
std::string directiveThatHidesMost(const std::vector<std::string>& skippedBlocks, size_t fileSize);

}  // namespace widthlint
