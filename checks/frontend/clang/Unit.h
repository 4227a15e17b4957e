#pragma once

#include <map>

#include "checks/frontend/clang/Contracts.h"
#include "checks/frontend/clang/ProjectNames.h"
#include "checks/frontend/clang/Types.h"
#include "checks/frontend/library/Library.h"
#include "checks/summary/Summary.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {

/// What the programs of one translation unit share.
struct Unit {
  Unit(const clang::ASTContext& context, const Settings& settings)
      : context(context),
        origins(context),
        names(context, origins),
        library(settings),
        contracts(context) {}

  const clang::ASTContext& context;
  AstOrigins origins;
  ProjectNames names;
  Library library;
  Contracts contracts;
  Linkage* linkage = nullptr;  ///< Null if the file is analyzed by itself.
  /// The functions, as written, whose bodies some program holds.
  llvm::SetVector<const clang::FunctionDecl*> lowered;
  struct Effort {
    unsigned expansions = 0;
    size_t steps = 0;
  };
  /// By a function's source and the widths of its template arguments.
  std::map<std::pair<const clang::FunctionDecl*, std::string>, Effort> efforts;
  llvm::DenseMap<const clang::VarDecl*, bool> isInvented;
  FreeIndexTypes freeIndexTypes;
};

/// The function as written: an instantiation's template, and else itself.
const clang::FunctionDecl* patternOf(const clang::FunctionDecl* function);
bool isKernel(const clang::FunctionDecl* function);
/// The widths of the integer types that an instantiation was made for, as a short text.
std::string widthSignature(const clang::FunctionDecl* function);

}  // namespace widthlint
