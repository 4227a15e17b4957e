#pragma once

#include "driver/probe/chain/Replay.h"

namespace widthlint::probing {

/// The embedded file driver/probe/runtime/`name`.
std::string_view runtimeFile(std::string_view name);

/// `text` with everything replaced that could end a `//` comment or a string literal.
std::string commentSafe(std::string_view text);

/// CUDA source for the kernel `probe`, which runs trials of the chain (see runtime/Trial.h), and
/// for the empty kernel `nothing`. It contains no value of any witness.
std::string probeSource(const Replay& replay);

/// CUDA source for the kernels `narrow` and `wide`, in which each thread runs the chain once.
std::string costSource(const Replay& replay);

}  // namespace widthlint::probing
