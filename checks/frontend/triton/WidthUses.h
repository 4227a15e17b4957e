#pragma once

#include "checks/frontend/triton/python/Syntax.h"

namespace widthlint::triton {

/// Triton passes an integer in 32 bits if it fits, and else in 64. This says whether the kernel
/// does the same either way, since it only compares the parameter or computes with it in 64 bits.
bool ignoresWidthOf(const python::Node& kernel, const python::Node& parameter);

}  // namespace widthlint::triton
