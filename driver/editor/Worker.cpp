#include "driver/editor/Worker.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "checks/config/Hiding.h"
#include "checks/config/SourceTree.h"
#include "checks/engine/Findings.h"
#include "driver/editor/Channel.h"
#include "driver/editor/ClangdFlags.h"
#include "driver/editor/Presenter.h"
#include "driver/git/Tracked.h"
#include "driver/parse/FileAnalyzer.h"
#include "driver/project/AnalyzeProject.h"
#include "driver/project/Cache.h"
#include "driver/project/Checkout.h"
#include "driver/report/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace widthlint {
namespace {

namespace json = llvm::json;

std::string projectTopOf(const std::string& file, const Job& job) {
  const std::string folder = llvm::sys::path::parent_path(file).str();
  if (const std::optional<std::string> top = Checkouts().topOf(folder)) return *top;
  const bool inWorkspace = job.workspace && isInside(file, *job.workspace);
  return inWorkspace ? *job.workspace : folder;
}

/// The disk with the editor's texts, of which some may never have been saved.
llvm::IntrusiveRefCntPtr<SourceTree> treeOf(const Job& job) {
  auto tree = llvm::makeIntrusiveRefCnt<SourceTree>();
  const auto add = [&](const std::string& path, const std::string& text) {
    tree->set(realPath(withRealFolder(path)), SourceTree::Kind::File, [text] { return text; });
  };
  for (const auto& [path, text] : job.unsaved) add(path, text);
  add(job.path, job.text);
  return tree;
}

/// As `widthlint check` judges the file in its checkout, and from the same cache.
llvm::Expected<UnitReport> analyzeInProject(const std::string& path, const Job& job) {
  const ClangdFlags clangd = findClangdFlags(path, job.buildFolder);
  std::ignore = llvm::sys::fs::set_current_path(clangd.flagsFolder);
  ProjectOptions project{.root = projectTopOf(path, job),
                         .paths = {path},
                         .buildFolder = clangd.buildFolder,
                         .compilerFlags = clangd.flags};
  if (isCheckout(project.root)) project.paths.push_back(project.root);
  const std::string real = realPath(path);
  project.select = [&](std::vector<std::string>& files) {
    std::erase_if(files, [&](const std::string& file) { return file != path && file != real; });
  };
  project.cacheFolder = defaultCacheFolder();
  project.jobs = std::max(llvm::hardware_concurrency().compute_thread_count() / 2, 1U);
  project.secondsPerFile = kSecondsPerJob;
  auto report = analyzeProject(project);
  if (!report) return report.takeError();
  UnitReport unit;
  if (!report->files.empty()) unit.file = std::move(report->files.front());
  for (Finding& finding : report->findings) {
    forEachPath(finding, [&](std::string& file) { file = absolutePath(file, project.root); });
    unit.findings.push_back(std::move(finding));
  }
  return unit;
}

class Worker {
 public:
  llvm::Expected<Presentation> analyze(const Job& job) {
    if (std::exchange(diskRevision_, job.diskRevision) != job.diskRevision) {
      analyzers_.clear();
      forgetTrackedFiles();
    }
    const SourceTree::Use use(treeOf(job));
    const std::string path = withRealFolder(job.path);
    Presenter presenter(job, path);
    auto report = job.focus ? analyzeEdit(path, job, presenter) : analyzeInProject(path, job);
    if (!report) return report.takeError();
    return presenter.present(*report);
  }

 private:
  llvm::Expected<UnitReport> analyzeEdit(const std::string& path, const Job& job,
                                         Presenter& presenter) {
    ConfigurationFinder finder;
    auto configuration = finder.forFile(path);
    if (!configuration) return configuration.takeError();
    if (configuration->isExcluded(path)) return UnitReport();
    auto analyzer = analyzerFor(path, job, *configuration);
    if (!analyzer) return analyzer.takeError();
    const Focus focus{*job.focus};
    UnitReport report =
        linkAlone(analyzer->analyze(path, configuration->settings, job.text, focus).unit,
                  configuration->settings);
    dropHiddenFindings(
        report.findings, *configuration,
        [&](const std::string& file) -> std::string_view { return presenter.textOf(file); });
    return report;
  }

  llvm::Expected<FileAnalyzer&> analyzerFor(const std::string& path, const Job& job,
                                            const Configuration& configuration) {
    const ClangdFlags clangd = findClangdFlags(path, job.buildFolder);
    // The analyzer takes relative paths in flags from the working directory.
    std::ignore = llvm::sys::fs::set_current_path(clangd.flagsFolder);
    ParseOptions options{.root = projectTopOf(path, job),
                         .buildFolder = clangd.buildFolder,
                         .flags = configuration.compilerFlags()};
    llvm::append_range(options.flags, clangd.flags);
    auto& analyzer = analyzers_[{options.root, options.buildFolder, options.flags}];
    if (analyzer) return *analyzer;
    // Without a cache, preambles are built again after each save, and nothing else changes.
    options.preambleFolder = defaultPreambleFolder();
    if (auto error = FileAnalyzer::create(options).moveInto(analyzer)) return error;
    return *analyzer;
  }

  int64_t diskRevision_ = 0;
  std::map<std::tuple<std::string, std::optional<std::string>, std::vector<std::string>>,
           std::unique_ptr<FileAnalyzer>>
      analyzers_;
};

}  // namespace

int runWorker() {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Whatever the parser prints must not end up among the answers.
  Channel channel(STDIN_FILENO, ::dup(STDOUT_FILENO));
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  Worker worker;
  while (const std::optional<std::string> request = channel.receive()) {
    auto job = json::parse<Job>(*request);
    if (job && job->focus) ::alarm(kSecondsPerJob);
    auto result = job ? worker.analyze(*job) : job.takeError();
    Presentation shown =
        result ? std::move(*result) : presentFailure(llvm::toString(result.takeError()));
    ::alarm(0);
    channel.sendJson(json::Object{{"diagnostics", std::move(shown.diagnostics)},
                                  {"actions", std::move(shown.actions)}});
  }
  return 0;
}

}  // namespace widthlint
