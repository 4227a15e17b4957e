#include <algorithm>

#include "driver/cli/ChangeOptions.h"
#include "driver/cli/Commands.h"
#include "driver/cli/FixFlags.h"
#include "driver/cli/ProjectFlags.h"
#include "driver/cli/ReportOptions.h"
#include "driver/gate/Diff.h"
#include "driver/gate/baseline/Baseline.h"
#include "driver/probe/Probe.h"
#include "driver/project/AnalyzeProject.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace widthlint {
namespace {

namespace cl = llvm::cl;

struct CheckOptions {
  cl::SubCommand command{"check", "Find integer-width bugs. Compiler flags follow `--`."};
  cl::sub in{command};

  ProjectFlags project{command};
  cl::opt<Level> level{
      "level", in, cl::desc("The lowest level to report"),
      cl::values(
          clEnumValN(Level::High, "high", "evidence stands behind each size of a breaking call"),
          clEnumValN(Level::Medium, "medium", "also if a size or a caller is inferred (default)"),
          clEnumValN(Level::Low, "low", "also implausible and undecided cases"))};
  cl::opt<bool> unusedNolint{"unused-nolint", in,
                             cl::desc("Also report NOLINT comments that suppress nothing")};
  cl::opt<bool> allInstances{"all-instances", in, cl::Hidden,
                             cl::desc("No effect: every file of instantiations is analyzed")};
  cl::opt<bool> probe{"probe", in, cl::desc("Run each finding, on the GPU if there is one")};
  ChangeOptions change{command};
  cl::opt<std::string> shard{"shard", in, cl::value_desc("I/N"),
                             cl::desc("Analyze only the I-th of N parts, counted from 1")};
  FixFlags fixes{command};
  ReportOptions report{command};
};

llvm::Expected<Shard> parseShard(llvm::StringRef text) {
  const auto [index, count] = text.split('/');
  Shard shard;
  if (index.getAsInteger(10, shard.index) || count.getAsInteger(10, shard.count) ||
      shard.index < 1 || shard.index > shard.count)
    return llvm::createStringError("--shard takes I/N with I from 1 to N, not '" + text + "'");
  return shard;
}

llvm::Expected<ProjectOptions> projectOf(const CheckOptions& options, Arguments compilerFlags) {
  ProjectOptions project = options.project.read(compilerFlags);
  if (options.level.getNumOccurrences()) project.level = options.level;
  if (options.shard.getNumOccurrences())
    if (auto error = parseShard(options.shard).moveInto(project.shard)) return error;
  project.listUnusedSuppressions = options.unusedNolint;
  return project;
}

std::string shellWord(llvm::StringRef word) {
  const auto isPlain = [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("+,-./:=@_").contains(c);
  };
  if (llvm::all_of(word, isPlain)) return word.str();
  return "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
}

/// Repeats only the options that decide which findings there are, so that the report does not
/// depend on the others.
std::string commandFor(const ProjectOptions& project, const std::string& command,
                       const std::vector<std::string>& options = {}) {
  // A hook or a glob can name hundreds, which would scroll the findings away.
  constexpr size_t kMostPaths = 8;
  std::vector<std::string> words{"widthlint", command};
  if (project.paths.size() > kMostPaths)
    words.emplace_back("PATH...");
  else
    llvm::append_range(words, project.paths);
  if (project.buildFolder) llvm::append_values(words, "-p", *project.buildFolder);
  if (project.configuration) llvm::append_values(words, "--config", *project.configuration);
  for (const std::string& folder : project.trusted) llvm::append_values(words, "--trust", folder);
  llvm::append_range(words, options);
  if (!project.compilerFlags.empty()) words.emplace_back("--");
  llvm::append_range(words, project.compilerFlags);
  return llvm::join(llvm::map_range(words, shellWord), " ");
}

std::string adoptCommandFor(const ProjectOptions& project) {
  std::vector<std::string> options;
  if (project.level) llvm::append_values(options, "--level", std::string(toString(*project.level)));
  llvm::append_values(options, "--write-baseline", kUsualBaseline.str());
  return commandFor(project, "check", options);
}

/// Repairs only what the gate would show, and gives the report from before the gate.
llvm::Expected<Report> repair(const CheckOptions& options, ProjectOptions project,
                              const std::optional<DiffOptions>& diff,
                              std::optional<Comparison>& comparison) {
  std::set<std::string> affected;
  if (diff) {
    llvm::Expected<Report> change = analyzeChange(project, *diff, comparison.emplace());
    if (!change) return change.takeError();
    for (const FileStatus& file : change->files)
      affected.insert(absolutePath(file.path, project.root));
    project.select = [&](std::vector<std::string>& files) {
      std::erase_if(files, [&](const std::string& file) { return !affected.contains(file); });
    };
  }
  return options.fixes.run(project, [&](Report& report) {
    return options.report.writesBaseline() ? llvm::Error::success()
                                           : options.report.keepNew(report, comparison);
  });
}

}  // namespace

int runCheck(Arguments arguments) {
  static CheckOptions options;
  const auto [own, flags] = splitAtDashes(arguments);
  if (!parseOptions(own)) return kExitTrouble;
  auto project = projectOf(options, flags);
  if (!project) return fail(project.takeError());
  std::optional<DiffOptions> diff;
  if (auto error = options.change.apply(*project, options.report).moveInto(diff))
    return fail(std::move(error));
  // Edits go to the disk, so that is what must be judged.
  if (diff && options.fixes.wantsFixes()) diff = {{diff->change.base}, /*takesWholeFiles=*/true};
  if (auto error = options.report.validate(diff.has_value())) return fail(std::move(error));
  // A gate, or a file that is named, is about new code, which may have no caller yet.
  project->isSurvey = !diff && !options.report.usesBaseline() && !project->namesFiles() &&
                      !project->select && !options.change.isHook();

  std::optional<Comparison> comparison;
  auto report = options.fixes.wantsFixes() ? repair(options, *project, diff, comparison)
                : diff                     ? analyzeChange(*project, *diff, comparison.emplace())
                                           : analyzeProject(*project);
  if (!report) return fail(report.takeError());
  if (!project->shard) report->adoptCommand = adoptCommandFor(*project);
  if (!project->shard && !diff) report->limitsCommand = commandFor(*project, "limits");
  llvm::Error error = options.report.keepNew(*report, comparison);
  if (options.probe)
    error = llvm::joinErrors(std::move(error), probing::probeFindings(*report, {}, {}));
  const int status = options.fixes.printsPatch() ? options.report.exitStatusOf(*report, comparison)
                                                 : options.report.print(*report, comparison);
  return error ? fail(std::move(error)) : status;
}

}  // namespace widthlint
