#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

/// Runs `work`, and returns false if it faults. Whatever it was changing must then be abandoned.
/// Unlike llvm::CrashRecoveryContext, this survives a stack overflow and leaves `abort` alone.
bool runGuarded(llvm::function_ref<void()> work);

}  // namespace widthlint
