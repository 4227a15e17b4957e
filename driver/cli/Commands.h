#pragma once

// The `widthlint` command line. Each `run` function parses the options of one subcommand, calls the
// module that does the work, and returns the exit status.

#include "driver/report/ExitStatus.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace widthlint {

/// The whole command line: the program, the command's name, then its arguments.
using Arguments = llvm::ArrayRef<const char*>;

/// Fills the options of the `llvm::cl::SubCommand` that the arguments name. On a mistake, says
/// what it is and returns false.
bool parseOptions(Arguments arguments);

/// The command's own arguments, and the compiler flags that follow `--`.
std::pair<Arguments, Arguments> splitAtDashes(Arguments arguments);

/// Prints the error on standard error, and returns `kExitTrouble`.
int fail(llvm::Error error);

int runAbi(Arguments arguments);
int runCheck(Arguments arguments);
int runExplain(Arguments arguments);
int runInit(Arguments arguments);
int runLimits(Arguments arguments);
int runMerge(Arguments arguments);
int runProbe(Arguments arguments);
int runServer(Arguments arguments);

}  // namespace widthlint
