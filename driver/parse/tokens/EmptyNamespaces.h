#pragma once

// PyTorch reopens its namespaces ten thousand times. Pruning empties most of them, and Clang would
// still keep a node for each.

#include "driver/parse/tokens/Outline.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {

class EmptyNamespaces {
 public:
  explicit EmptyNamespaces(const Outline& code) : code_(code) {}

  /// If the token `at` closes a library's namespace that was declared before and is now empty,
  /// takes its opening off the `written` tokens and returns true.
  bool drop(Outline::Index at, Tokens& written);

 private:
  const Outline& code_;
  llvm::StringSet<> declared_;
};

}  // namespace widthlint
