#include "checks/config/Confinement.h"
#include "driver/cli/Commands.h"
#include "driver/cli/ReportOptions.h"
#include "driver/probe/Command.h"
#include "driver/probe/prepare/Prepare.h"
#include "driver/project/Cache.h"
#include "driver/project/Trust.h"
#include "driver/report/OptionalText.h"
#include "driver/report/Paths.h"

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
      cl::desc("Run nothing: write a bundle of the kernels or entry points, for widthlint-probe")};
  cl::opt<std::string> repaired{
      "repaired", in, cl::value_desc("path"),
      cl::desc("The repaired file, or copy of this folder (default: apply each fix)")};
  cl::opt<std::string> buildFolder{"p", in, cl::value_desc("folder"),
                                   cl::desc("Take flags from this folder's compile_commands.json")};
  cl::list<std::string> trusted{"trust", in, cl::value_desc("folder"),
                                cl::desc("Also read sources there, outside the checkout")};
};

/// The report does not decide what is read: only the working directory and the command line do.
ProjectOptions confinedProject(const ProbeCommandLine& options, Arguments flags) {
  ProjectOptions project{.root = workingDirectory(),
                         .buildFolder = unlessEmpty(options.buildFolder),
                         .compilerFlags = {flags.begin(), flags.end()},
                         .trusted = {options.trusted.begin(), options.trusted.end()},
                         .cacheFolder = defaultCacheFolder()};
  // A repaired file includes its neighbours.
  if (const std::string path = absolutePath(options.repaired, project.root);
      !options.repaired.empty())
    project.trusted.push_back(llvm::sys::fs::is_directory(path) ? path : absolutePath("..", path));
  confineTo(project);
  return project;
}

llvm::Expected<std::vector<ReportedFinding>> findingsAt(ProjectOptions project,
                                                        const std::string& unit,
                                                        const Sizes& sizes) {
  if (!isTrusted(absolutePath(unit, project.root)))
    return llvm::createStringError(unit + " is not here");
  project.paths = {unit};
  project.level = Level::Low;
  for (const auto& [name, value] : sizes) project.shapes.push_back({name, value});
  llvm::Expected<Report> report = analyzeProject(project);
  if (!report) return report.takeError();
  if (totalsOf(*report).failedFiles != 0) return llvm::createStringError(unit + " failed");
  return std::move(report->findings);
}

}  // namespace

int runProbe(Arguments arguments) {
  static const ProbeCommandLine options;
  const auto [own, flags] = splitAtDashes(arguments);
  if (!parseOptions(own)) return kExitTrouble;
  const ProbeCommand& command = options.shared;
  if (!command.wantsKernels() && !options.repaired.empty())
    return fail(llvm::createStringError("--repaired needs --kernel"));
  if (!command.wantsKernels() && !command.wantsEntries() && !options.bundle.empty())
    return fail(llvm::createStringError("bundles need --kernel or --entry"));
  const ProjectOptions project = confinedProject(options, flags);
  const auto reanalyze = [&](const std::string& unit, const Sizes& sizes) {
    return findingsAt(project, unit, sizes);
  };
  Bundle bundle;
  if (auto error = command.load(reanalyze).moveInto(bundle)) return fail(std::move(error));
  if (command.wantsKernels() && bundle.kernels.empty())
    if (auto error = prepareKernels(bundle, {unlessEmpty(options.buildFolder),
                                             project.compilerFlags, unlessEmpty(options.repaired)}))
      return fail(std::move(error));
  if (!options.bundle.empty()) {
    llvm::Error error = command.prepare(bundle, options.bundle, project.compilerFlags);
    return error ? fail(std::move(error)) : kExitClean;
  }
  bool showsBug = false;
  if (auto error = command.run(bundle, project.compilerFlags).moveInto(showsBug))
    return fail(std::move(error));
  return showsBug ? kExitFindings : kExitClean;
}

}  // namespace widthlint
