#include "driver/cli/Commands.h"
#include "driver/probe/Command.h"
#include "driver/probe/Verdicts.h"
#include "driver/probe/prepare/Prepare.h"

namespace widthlint {

using namespace probing;

namespace {

namespace cl = llvm::cl;

struct ProbeCommandLine {
  cl::SubCommand command{"probe", "Run the findings of a JSON report. Compiler flags follow `--`."};
  cl::sub in{command};

  ProbeCommand shared{command};
  cl::opt<std::string> bundle{
      "prepare", in, cl::value_desc("folder"),
      cl::desc("Run nothing: write the kernels as a bundle for widthlint-probe")};
  cl::opt<std::string> repaired{
      "repaired", in, cl::value_desc("path"),
      cl::desc("The repaired file, or copy of this folder (default: apply each fix)")};
  cl::opt<std::string> buildFolder{"p", in, cl::value_desc("folder"),
                                   cl::desc("Take flags from this folder's compile_commands.json")};
};

llvm::Error writePrepared(const Bundle& bundle, const std::string& folder) {
  if (auto error = writeBundle(bundle, folder)) return error;
  writePlans(bundle, llvm::outs());
  return llvm::Error::success();
}

}  // namespace

int runProbe(Arguments arguments) {
  static const ProbeCommandLine options;
  const auto [own, flags] = splitAtDashes(arguments);
  if (!parseOptions(own)) return kExitTrouble;
  if (!options.shared.wantsKernels() && !(options.bundle.empty() && options.repaired.empty()))
    return fail(llvm::createStringError("--prepare and --repaired need --kernel"));
  Bundle bundle;
  if (auto error = options.shared.load().moveInto(bundle)) return fail(std::move(error));
  if (options.shared.wantsKernels() && bundle.kernels.empty())
    if (auto error = prepareKernels(
            bundle, {options.buildFolder, {flags.begin(), flags.end()}, options.repaired}))
      return fail(std::move(error));
  if (!options.bundle.empty()) {
    llvm::Error error = writePrepared(bundle, options.bundle);
    if (!error) error = options.shared.emit(bundle);
    return error ? fail(std::move(error)) : kExitClean;
  }
  bool confirmed = false;
  if (auto error = options.shared.run(bundle).moveInto(confirmed)) return fail(std::move(error));
  return confirmed ? kExitFindings : kExitClean;
}

}  // namespace widthlint
