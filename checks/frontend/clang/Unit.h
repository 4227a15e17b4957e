#pragma once

#include <map>

#include "checks/frontend/clang/Budget.h"
#include "checks/frontend/clang/Contracts.h"
#include "checks/frontend/clang/ProjectNames.h"
#include "checks/frontend/clang/Types.h"
#include "checks/frontend/library/Library.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {

/// What the programs of one translation unit share.
struct Unit {
  Unit(const clang::ASTContext& context, const Settings& settings)
      : context(context),
        origins(context),
        names(context, origins),
        library(settings),
        contracts(context) {
    budget.keepsEntriesWhole = settings.keepsEntriesWhole;
  }

  const clang::ASTContext& context;
  AstOrigins origins;
  ProjectNames names;
  Library library;
  Contracts contracts;
  using Functions = llvm::SetVector<const clang::FunctionDecl*>;
  /// The functions, as written, whose bodies some program holds.
  Functions lowered;
  /// Those that code out of sight may call: their address was stored, returned or handed over.
  Functions escaped;
  /// Those with a call that was not expanded, for lack of budget or because it is recursive.
  Functions cutOff;
  /// The calls whose results are unknown for that reason.
  llvm::DenseSet<OriginId> cutOffCalls;
  /// Those that a launch runs, although nothing marks them as kernels.
  Functions launched;
  /// The kernels that the file asks a runtime for, and whether it was seen to launch each.
  std::map<std::string, bool> kernelNames;
  bool launchesUnknownKernel = false;
  Budget budget;
  llvm::DenseMap<const clang::VarDecl*, bool> isInvented;
  FreeIndexTypes freeIndexTypes;
};

/// The function as written: an instantiation's template, and else itself.
const clang::FunctionDecl* patternOf(const clang::FunctionDecl* function);
/// None unless other files can call the function directly.
std::optional<Symbol> symbolOf(const clang::FunctionDecl* function);
bool isKernel(const clang::FunctionDecl* function);
/// The parser makes every function callable on both sides, so only what is written tells.
bool isForDevice(const clang::FunctionDecl* function);
/// These functions ask the runtime about a kernel, or set it up. They neither run nor keep it.
bool inspectsKernels(llvm::StringRef name);
/// The widths of the integer types that an instantiation was made for, as a short text.
std::string widthSignature(const clang::FunctionDecl* function);

}  // namespace widthlint
