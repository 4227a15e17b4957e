#include <malloc.h>

#include "checks/config/Suggestion.h"
#include "driver/cli/Commands.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace widthlint {
namespace {

struct Command {
  std::string_view name;
  std::string_view summary;
  int (*run)(Arguments arguments);
};

constexpr Command kCommands[] = {
    {"check", "find integer-width bugs in files and folders", runCheck},
    {"limits", "give the first failing size of each entry point", runLimits},
    {"abi", "compare a generated C header with the MLIR or LLVM IR that it calls", runAbi},
    {"probe", "run the findings of a report, on a GPU or the CPU", runProbe},
    {"merge", "combine the JSON reports of several shards", runMerge},
    {"init", "set a checkout up with a baseline, a hook and a workflow", runInit},
    {"server", "show findings in an editor, as a language server", runServer},
    {"explain", "describe a check, or list them all", runExplain},
};

void printUsage(llvm::raw_ostream& out) {
  out << "widthlint finds index arithmetic that wraps in GPU kernel code.\n\n"
      << "usage: widthlint COMMAND [OPTIONS]\n\n";
  for (const Command& command : kCommands)
    out << "  " << llvm::left_justify(command.name, 10) << command.summary << '\n';
  out << "\nStart with `widthlint check .`; `widthlint COMMAND --help` lists the options.\n";
}

int dispatch(Arguments arguments) {
  if (arguments.size() < 2) {
    printUsage(llvm::errs());
    return kExitTrouble;
  }
  const std::string_view name = arguments[1];
  if (name == "--help" || name == "-h" || name == "help") {
    printUsage(llvm::outs());
    return kExitClean;
  }
  if (name == "--version") {
    llvm::outs() << "widthlint " WIDTHLINT_VERSION "\n";
    return kExitClean;
  }
  std::vector<std::string_view> names;
  for (const Command& command : kCommands) {
    if (command.name == name) return command.run(arguments);
    names.push_back(command.name);
  }
  return fail(llvm::createStringError(describeUnknown("command", name, names)));
}

/// Each function's program is built and freed in turn. Giving its memory back to the system each
/// time would cost a tenth of the run in page faults.
void keepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // The most that glibc allows.
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_TOP_PAD, 8 << 20);
}

/// A report that was cut short, as on a full disk, must not pass for a whole one.
int flushOutput(int status) {
  llvm::outs().flush();
  const std::error_code error = llvm::outs().error();
  if (!error) return status;
  llvm::outs().clear_error();
  return fail(llvm::createStringError("cannot write to standard output: " + error.message()));
}

}  // namespace
}  // namespace widthlint

int main(int argc, const char** argv) {
  widthlint::keepFreedMemory();
  return widthlint::flushOutput(widthlint::dispatch({argv, argv + argc}));
}
