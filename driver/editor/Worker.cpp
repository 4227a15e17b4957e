#include "driver/editor/Worker.h"

#include <unistd.h>

#include "checks/config/Hiding.h"
#include "checks/engine/Findings.h"
#include "driver/editor/ClangdFlags.h"
#include "driver/editor/Presenter.h"
#include "driver/parse/FileAnalyzer.h"
#include "driver/project/Cache.h"
#include "driver/project/Checkout.h"
#include "driver/report/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

namespace json = llvm::json;

std::string projectTopOf(const std::string& file, const Job& job) {
  const std::string folder = llvm::sys::path::parent_path(file).str();
  if (std::string top = Checkouts().topOf(folder); !top.empty()) return top;
  const bool inWorkspace = !job.workspace.empty() && isInside(file, job.workspace);
  return inWorkspace ? job.workspace : folder;
}

class Worker {
 public:
  llvm::Expected<Presentation> analyze(const Job& job) {
    if (std::exchange(diskRevision_, job.diskRevision) != job.diskRevision) analyzers_.clear();
    const std::string path = withRealFolder(pathOfUri(job.uri));
    ConfigurationFinder finder;
    auto configuration = finder.forFile(path);
    if (!configuration) return configuration.takeError();
    if (configuration->isExcluded(path)) return Presentation();
    auto analyzer = analyzerFor(path, job, *configuration);
    if (!analyzer) return analyzer.takeError();

    Focus focus;
    if (!job.focus.empty()) focus.emplace_back(job.focus.front(), job.focus.back());
    UnitReport report =
        linkAlone(analyzer->analyze(path, configuration->settings, job.text, focus).unit,
                  configuration->settings);
    Presenter presenter(job, path);
    dropHiddenFindings(
        report.findings, *configuration,
        [&](const std::string& file) -> std::string_view { return presenter.textOf(file); });
    return presenter.present(report);
  }

 private:
  llvm::Expected<FileAnalyzer&> analyzerFor(const std::string& path, const Job& job,
                                            const Configuration& configuration) {
    const ClangdFlags clangd = findClangdFlags(path, job.buildFolder);
    // The analyzer takes relative paths in flags from the working directory.
    std::ignore = llvm::sys::fs::set_current_path(clangd.flagsFolder);
    ParseOptions options{.root = projectTopOf(path, job),
                         .buildDir = clangd.buildFolder,
                         .flags = configuration.compilerFlags()};
    llvm::append_range(options.flags, clangd.flags);
    auto& analyzer = analyzers_[{options.root, options.buildDir, options.flags}];
    if (analyzer) return *analyzer;
    // Without a cache, preambles are built again after each save, and nothing else changes.
    if (const std::string folder = defaultCacheFolder(); !folder.empty()) {
      if (const auto cache = llvm::expectedToOptional(Cache::open(folder)))
        options.cacheDir = cache->folder();
    }
    if (auto error = FileAnalyzer::create(options).moveInto(analyzer)) return error;
    return *analyzer;
  }

  int64_t diskRevision_ = 0;
  std::map<std::tuple<std::string, std::string, std::vector<std::string>>,
           std::unique_ptr<FileAnalyzer>>
      analyzers_;
};

}  // namespace

void serveJobs(Channel& channel) {
  Worker worker;
  while (const std::optional<std::string> request = channel.receive()) {
    ::alarm(kSecondsPerJob);
    auto job = json::parse<Job>(*request);
    auto result = job ? worker.analyze(*job) : job.takeError();
    Presentation shown =
        result ? std::move(*result) : presentFailure(llvm::toString(result.takeError()));
    ::alarm(0);
    channel.sendJson(json::Object{{"diagnostics", std::move(shown.diagnostics)},
                                  {"actions", std::move(shown.actions)}});
  }
}

}  // namespace widthlint
