#pragma once

#include "driver/probe/kernel/Bundle.h"

namespace widthlint::probing {

/// Writes a regression test for each finding that has a witness: one file that nvcc builds alone.
/// It holds the real kernel if the bundle has it, and otherwise the chain. Returns how many.
llvm::Expected<size_t> emitTests(const Bundle& bundle, const std::string& folder);

}  // namespace widthlint::probing
