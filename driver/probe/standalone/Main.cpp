// `widthlint-probe`: the probe without Clang, for a machine that has the GPU but not the analyzer.
// It takes a report, or a bundle that `widthlint probe --prepare` wrote.

#include "driver/probe/Command.h"
#include "driver/report/ExitStatus.h"
#include "llvm/Support/WithColor.h"

namespace widthlint::probing {
namespace {

namespace cl = llvm::cl;

llvm::Expected<bool> run(const ProbeCommand& command, llvm::ArrayRef<std::string> flags) {
  llvm::Expected<Bundle> bundle = command.load();
  if (!bundle) return bundle.takeError();
  if (command.wantsKernels() && bundle->kernels.size() != bundle->report.findings.size())
    return llvm::createStringError(
        "preparing kernels needs Clang: run `widthlint probe REPORT.json --kernel --prepare DIR`, "
        "and give DIR to this program");
  llvm::Expected<bool> confirmed = command.run(*bundle, flags);
  const std::error_code lost = llvm::outs().error();
  llvm::outs().clear_error();
  if (confirmed && lost)
    return llvm::createStringError("cannot write to standard output: " + lost.message());
  return confirmed;
}

}  // namespace
}  // namespace widthlint::probing

int main(int argc, const char** argv) {
  using namespace widthlint::probing;
  static const ProbeCommand command(cl::SubCommand::getTopLevel());
  cl::HideUnrelatedOptions(cl::getGeneralCategory());
  cl::SetVersionPrinter(
      [](llvm::raw_ostream& out) { out << "widthlint-probe " WIDTHLINT_VERSION "\n"; });
  const char** const end = argv + argc;
  const char** const dashes = std::find(argv, end, std::string_view("--"));
  const std::vector<std::string> flags(std::min(dashes + 1, end), end);
  if (!cl::ParseCommandLineOptions(static_cast<int>(dashes - argv), argv,
                                   "Runs the findings of a widthlint report.\n", &llvm::errs()))
    return widthlint::kExitTrouble;
  llvm::Expected<bool> confirmed = run(command, flags);
  if (confirmed) return *confirmed ? widthlint::kExitFindings : widthlint::kExitClean;
  llvm::WithColor::error(llvm::errs(), "widthlint-probe")
      << widthlint::printable(llvm::toString(confirmed.takeError())) << '\n';
  return widthlint::kExitTrouble;
}
