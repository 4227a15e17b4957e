// Sets a project up for the gate. It only adds files, and shows each.

#include "checks/config/Configuration.h"
#include "checks/config/Confinement.h"
#include "checks/config/TextFile.h"
#include "checks/model/EmbeddedFile.h"
#include "driver/cli/Commands.h"
#include "driver/cli/ReportOptions.h"
#include "driver/cli/Wheel.h"
#include "driver/gate/Repository.h"
#include "driver/gate/baseline/Baseline.h"
#include "driver/project/Cache.h"
#include "driver/project/Trust.h"
#include "driver/report/Paths.h"
#include "driver/report/TextSummary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/VersionTuple.h"

namespace widthlint {

std::span<const EmbeddedFile> initTemplates();

namespace {

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;
using llvm::StringRef;

struct InitOptions {
  cl::SubCommand command{"init",
                         "Add a configuration, a baseline, a hook and a workflow to a checkout."};
  cl::opt<std::string> wheel{
      "wheel", cl::sub(command), cl::value_desc("place"),
      cl::desc("The URL, path or folder of the wheel that they install (default: this program's)")};
};

std::string filled(StringRef name, const std::map<StringRef, std::string>& values = {}) {
  std::string text(
      std::ranges::find(initTemplates(), std::string_view(name), &EmbeddedFile::name)->content);
  for (const auto& [key, value] : values) text = llvm::join(llvm::split(text, key), value);
  return text;
}

/// Version 3.2 renamed the stages. Earlier ones refuse the new names, and version 4 warns of the
/// old.
bool hasOldPreCommit() {
  const auto program = llvm::sys::findProgramByName("pre-commit");
  llvm::SmallString<128> output;
  if (!program || fs::createTemporaryFile("widthlint", "txt", output)) return false;
  const llvm::FileRemover remover(output);
  llvm::sys::ExecuteAndWait(*program, {"pre-commit", "--version"}, std::nullopt,
                            {StringRef(), output.str(), StringRef()});
  const auto text = llvm::MemoryBuffer::getFile(output);
  llvm::VersionTuple version;
  return text && !version.tryParse((*text)->getBuffer().split(' ').second.trim()) &&
         version < llvm::VersionTuple(3, 2);
}

std::string hookFor(const std::optional<std::string>& wheel) {
  std::string language = "language: system";
  if (wheel) {
    language = "language: python\n        additional_dependencies: [";
    llvm::raw_string_ostream(language) << llvm::json::Value(validUtf8(*wheel)) << ']';
  }
  return filled("hook.yaml",
                {{"@LANGUAGE@", language}, {"@STAGE@", hasOldPreCommit() ? "" : "pre-"}});
}

std::string workflowFor(const std::optional<std::string>& wheel, const std::string& top) {
  std::string place;
  if (wheel) place = isInside(*wheel, top) ? "./" + relativePath(*wheel, top) : *wheel;
  return filled("workflow.yml", {{"@WHEEL@", llvm::join(llvm::split(place, '\''), "''")}});
}

void show(StringRef text) {
  for (const StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    llvm::outs() << (line.empty() ? "" : "    ") << printable(line) << '\n';
  llvm::outs() << '\n';
}

class SetUp {
 public:
  explicit SetUp(const std::string& top) : project_{.root = top} {
    project_.cacheFolder = defaultCacheFolder();
    project_.jobs = llvm::hardware_concurrency().compute_thread_count();
    project_.showProgress = llvm::sys::Process::StandardErrIsDisplayed();
    confineTo(project_);
  }

  /// Also true for a link that leads nowhere.
  bool keeps(StringRef name) const {
    fs::file_status status;
    if (fs::status(full(name), status, /*follow=*/false)) return false;
    llvm::outs() << "kept " << name << ", which is there already\n";
    return true;
  }

  llvm::Error add(StringRef name, StringRef text) const {
    if (keeps(name)) return llvm::Error::success();
    if (auto error = write(name, text)) return error;
    llvm::outs() << "wrote " << name << ":\n\n";
    show(text);
    return llvm::Error::success();
  }

  llvm::Error addHook(const std::optional<std::string>& wheel) const {
    constexpr StringRef kName = ".pre-commit-config.yaml";
    const std::string hook = hookFor(wheel);
    const auto old = llvm::expectedToOptional(readFile(full(kName), /*mostMebibytes=*/1));
    if (auto error = add(kName, hook)) return error;
    if (!old || StringRef(*old).contains("id: widthlint")) return llvm::Error::success();
    llvm::outs() << "add this to its `repos`:\n\n";
    show(StringRef(hook).split('\n').second);
    return llvm::Error::success();
  }

  llvm::Error addBaseline() const {
    if (keeps(kUsualBaseline)) return llvm::Error::success();
    llvm::outs().flush();
    auto report = analyzeProject(project_);
    if (!report) return report.takeError();
    if (auto error = write(kUsualBaseline, formatBaseline(rememberFindings(*report)))) return error;
    llvm::outs() << "wrote " << kUsualBaseline << ": " << describeFindings(*report) << "; "
                 << describeCoverage(*report) << '\n';
    for (const FileStatus& file : report->files)
      if (file.status() == Coverage::Failed)
        llvm::outs() << "  a full run fails until it is repaired or excluded: "
                     << printable(file.path + ": " + file.reason()) << '\n';
    return llvm::Error::success();
  }

 private:
  std::string full(StringRef name) const { return absolutePath(name, project_.root); }

  llvm::Error write(StringRef name, StringRef text) const {
    std::string folder = project_.root;
    for (const StringRef step : llvm::split(llvm::sys::path::parent_path(name), '/')) {
      folder += "/" + step.str();
      if (const std::error_code error = fs::create_directory(folder))
        return llvm::createFileError(folder, error);
      if (!isTrusted(folder))
        return llvm::createStringError(folder + " leads outside the checkout");
    }
    std::error_code error;
    llvm::raw_fd_ostream out(full(name), error, fs::CD_CreateNew);
    if (!error) {
      out << text;
      out.close();
      error = out.error();
      out.clear_error();
      if (error) std::ignore = fs::remove(full(name));
    }
    return error ? llvm::createFileError(name, error) : llvm::Error::success();
  }

  ProjectOptions project_;
};

void printNextSteps(const std::optional<std::string>& wheel) {
  llvm::outs() << "\nNext, run `pre-commit install`, and commit these files. New `high` findings "
                  "then block,\n"
                  "and `medium` ones are shown. `widthlint check` lists those in the baseline.\n";
  if (!wheel)
    llvm::outs()
        << "No wheel is known, so the hook runs the widthlint on PATH. For the workflow, set the\n"
           "repository's variable WIDTHLINT_WHEEL to the URL of a wheel.\n";
  else if (wheel->starts_with('/'))
    llvm::outs() << "The wheel's path holds only on this machine. For others, put its URL in the "
                    "hook, and in\n"
                    "the workflow or the repository's variable WIDTHLINT_WHEEL.\n";
}

llvm::Error setUp(const InitOptions& options) {
  auto repository = Repository::open(workingDirectory(), "init");
  if (!repository) return repository.takeError();
  std::optional<std::string> wheel;
  if (options.wheel.empty())
    wheel = installedWheel();
  else if (auto error = findWheel(options.wheel).moveInto(wheel))
    return error;
  const std::string& top = repository->top();

  const SetUp project(top);
  if (auto error = project.add(kConfigurationName, filled("configuration.yaml"))) return error;
  if (auto error = project.addHook(wheel)) return error;
  if (auto error = project.add(".github/workflows/widthlint.yml", workflowFor(wheel, top)))
    return error;
  if (auto error = project.addBaseline()) return error;
  printNextSteps(wheel);
  return llvm::Error::success();
}

}  // namespace

int runInit(Arguments arguments) {
  static InitOptions options;
  if (!parseOptions(arguments)) return kExitTrouble;
  llvm::Error error = setUp(options);
  llvm::outs().flush();
  return error ? fail(std::move(error)) : kExitClean;
}

}  // namespace widthlint
