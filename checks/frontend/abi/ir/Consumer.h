#pragma once

// A kernel that MLIR compiled has no C source, so a header that calls it can be checked only
// against its IR. This reads the signatures of the exported functions from a module in MLIR's LLVM
// dialect or in LLVM IR. The *consumer* is that side of the call; the header is the producer.

#include "checks/model/Layout.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace widthlint {

/// The `_mlir_ciface_` functions of a module in MLIR's LLVM dialect. Errors start with the place.
llvm::Expected<std::vector<Signature>> readMlirConsumer(llvm::MemoryBufferRef module);

/// The same for LLVM IR, as text or bitcode. Text must be followed by a NUL byte.
llvm::Expected<std::vector<Signature>> readLlvmConsumer(llvm::MemoryBufferRef module);

/// The function that a header reaches by calling `symbol`, if any. An export puts its prefix before
/// the name, so only the part from `_mlir_ciface_` on has to be equal.
const Signature* findConsumer(std::span<const Signature> functions, llvm::StringRef symbol);

}  // namespace widthlint
