#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace widthlint {

constexpr int kExitClean = 0;
constexpr int kExitFindings = 1;
constexpr int kExitTrouble = 2;

/// The whole command line: the program, the command's name, then its arguments.
using Arguments = llvm::ArrayRef<const char*>;

/// Fills the options of the `llvm::cl::SubCommand` that the arguments name. On a mistake, says
/// what it is and returns false.
bool parseOptions(Arguments arguments);

/// Prints the error on standard error, and returns `kExitTrouble`.
int fail(llvm::Error error);

int runAbi(Arguments arguments);
int runCheck(Arguments arguments);
int runExplain(Arguments arguments);
int runMerge(Arguments arguments);
int runProbe(Arguments arguments);

}  // namespace widthlint
