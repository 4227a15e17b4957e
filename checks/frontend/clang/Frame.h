#pragma once

#include "checks/frontend/clang/Memory.h"
#include "checks/frontend/clang/Unit.h"

namespace widthlint {

/// One expansion of a function's body.
struct Frame {
  /// Where `break` and `continue` lead.
  struct Exits {
    bool isLoop = false;
    std::vector<GuardId> breaks;
    std::vector<GuardId> continues;
    llvm::DenseMap<const clang::SwitchCase*, GuardId> cases{0};  ///< Those not yet met.
  };

  const clang::FunctionDecl* function = nullptr;
  Frame* caller = nullptr;
  Frame* closure = nullptr;
  const Bindings* bindings = nullptr;
  Cell* self = nullptr;
  OriginId call = kNoOrigin;
  const clang::Expr* callExpression = nullptr;
  /// In third-party code, the project's call that led here. Findings point there.
  OriginId standsAt = kNoOrigin;
  unsigned depth = 0;
  size_t context = 0;  ///< See Budget.
  Budget::Account* account = nullptr;
  llvm::DenseMap<const clang::ValueDecl*, Cell*> variables{0};
  Cell* result = nullptr;
  std::vector<GuardId> returns;
  std::vector<Exits> exits;
  llvm::DenseMap<const clang::LabelDecl*, std::vector<GuardId>> gotos{0};
  llvm::ArrayRef<Contract> pendingContracts;
  size_t birth = 0;  ///< Memory::now() when it was opened.
  GuardId start = kAlways;
  /// The integer arguments; none for one that stands for those of all deeper recursive calls.
  std::vector<ValueId> arguments;
  bool standsForRecursion = false;
};

}  // namespace widthlint
