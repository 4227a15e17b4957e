#pragma once

#include "checks/config/Words.h"
#include "checks/frontend/clang/Memory.h"

namespace widthlint {

struct Argument {
  SymbolicValue symbolic;
  OriginId origin = kNoOrigin;
};

using Arguments = llvm::ArrayRef<Argument>;

/// A call in the source, with its object and arguments evaluated.
struct Call {
  const clang::Expr* expression = nullptr;  ///< None for a call in a formula.
  std::string name;                         ///< Qualified, as far as that is known.
  Cell* object = nullptr;
  std::vector<Argument> arguments;
  SourceType result;
  /// The body is visible, and another expansion stands for this call.
  bool isAccountedFor = false;

  llvm::StringRef lastName() const { return unqualified(name); }
};

/// The target of a sink for a position that a library uses out of sight. The word marks it as one
/// that may be large; see checks/sizes/words.txt.
inline constexpr const char* kOffsets = "offsets";

/// As written in the call, or as deduced.
std::optional<clang::TemplateArgument> firstTemplateArgument(const Callable& callable);

}  // namespace widthlint
