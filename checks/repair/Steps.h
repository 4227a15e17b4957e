#pragma once

#include <span>

#include "checks/model/Candidate.h"
#include "checks/repair/Source.h"

namespace widthlint::repair {

/// The steps of some chains, as nodes of the syntax tree.
struct Steps {
  llvm::SetVector<const clang::DeclaratorDecl*> declarations;
  llvm::SetVector<const clang::Expr*> operations;  ///< Inner ones first.
  llvm::SetVector<const clang::Expr*> truncations;
  llvm::SetVector<const clang::Expr*> others;
  llvm::SetVector<const clang::Expr*> sinks;
  llvm::SetVector<const clang::FunctionDecl*> functions;
  /// Templates such as `ceil_div`, which are widened through their arguments.
  llvm::SetVector<const clang::FunctionDecl*> helpers;
  std::optional<std::string> obstacle;
};

Steps stepsOf(std::span<const NarrowChain> chains, const Source& source);

}  // namespace widthlint::repair
