#pragma once

#include "checks/frontend/triton/Origins.h"
#include "checks/model/Exposure.h"

namespace widthlint::triton {

/// Who may call `function`, by Python's conventions.
Exposure exposureOf(const Module& module, const Node& function, bool isKernel);

/// Whether `function` is a test, a benchmark or a script's own run, or lies in one.
bool isSample(const Module& module, const Node& function);

}  // namespace widthlint::triton
