#include "driver/cli/Commands.h"
#include "driver/cli/ReportOptions.h"
#include "driver/project/CompareAbi.h"
#include "driver/project/Trust.h"

namespace widthlint {
namespace {

namespace cl = llvm::cl;

struct AbiCommandLine {
  cl::SubCommand command{"abi", "Compare a generated C header with the compiled code it calls."};
  cl::list<std::string> paths{cl::Positional, cl::sub(command),
                              cl::desc("HEADER CONSUMER [-- COMPILER_FLAGS]")};
  ReportOptions report{command};
};

}  // namespace

int runAbi(Arguments arguments) {
  static AbiCommandLine options;
  const auto [own, flags] = splitAtDashes(arguments);
  if (!parseOptions(own)) return kExitTrouble;
  if (options.paths.size() != 2)
    return fail(llvm::createStringError("name a C header, then a .mlir, .ll or .bc file"));

  confineTo({.root = workingDirectory(),
             .paths = {options.paths[0], options.paths[1]},
             .compilerFlags = {flags.begin(), flags.end()}});
  auto report = compareAbi(
      {workingDirectory(), options.paths[0], options.paths[1], {flags.begin(), flags.end()}});
  if (!report) return fail(report.takeError());
  return options.report.finish(*report);
}

}  // namespace widthlint
