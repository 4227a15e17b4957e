#pragma once

#include "driver/parse/tokens/Outline.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {

using NameFilter = llvm::function_ref<bool(llvm::StringRef name)>;

struct Pruned {
  Tokens tokens;
  std::vector<llvm::StringRef> omittedNames;  ///< Code that names one of these needs more.
};

/// What to want of a library that `code` uses.
llvm::StringSet<> namesIn(const Outline& code);

/// Leaves out what the main file cannot reach: each declaration of a header whose name is neither
/// used by kept code nor `wanted`, and each third-party function body that neither indexes nor is
/// needed to compile.
Pruned prune(const Outline& code, NameFilter wanted);

}  // namespace widthlint
