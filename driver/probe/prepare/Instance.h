#pragma once

#include "checks/model/Finding.h"
#include "driver/probe/prepare/Code.h"
#include "llvm/Support/Error.h"

namespace widthlint::probing {

/// The function to launch.
struct Instance {
  const clang::FunctionDecl* written = nullptr;
  /// Has the parameters' real types, unless it is `written` and nothing instantiates that.
  const clang::FunctionDecl* typed = nullptr;
  std::string name;  ///< Qualified, with every template argument.
};

/// The kernel of the finding's launch, or else the device function that the analysis started from.
/// Template arguments that the code leaves open are chosen to suit the witness. In `repaired` code,
/// an instantiation for 64-bit integers is preferred. `home` is the watched expression's function.
llvm::Expected<Instance> findInstance(const Code& code, const Finding& finding,
                                      const clang::FunctionDecl* home, bool repaired);

}  // namespace widthlint::probing
