#pragma once

#include "driver/probe/prepare/Instance.h"

namespace widthlint::probing {

/// The kernel `widthlint_pack`, which builds the arguments of `kernel` (see runtime/Arguments.cuh).
/// Adds the path of each scalar and pointer that it sets to `slots`.
std::string packerSource(const Code& code, const Instance& instance, const std::string& kernel,
                         const Chain& chain, std::vector<std::string>& slots);

}  // namespace widthlint::probing
