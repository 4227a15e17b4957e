#include "driver/project/AnalyzeProject.h"

#include "driver/project/Cache.h"
#include "driver/project/Callers.h"
#include "driver/project/CrossFile.h"
#include "driver/project/Digest.h"
#include "driver/project/Discovery.h"
#include "driver/project/Examples.h"
#include "driver/project/FileResult.h"
#include "driver/project/Progress.h"
#include "driver/project/Suppressor.h"
#include "driver/project/Unused.h"
#include "driver/project/WorkUnit.h"
#include "driver/project/Workers.h"
#include "driver/report/Merge.h"
#include "driver/report/Paths.h"
#include "driver/report/SetAside.h"
#include "driver/report/Sources.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

namespace widthlint {
namespace {

class Run {
 public:
  explicit Run(const ProjectOptions& options) : options_(options) {}

  llvm::Expected<Report> run() {
    if (!options_.configuration.empty())
      if (auto error = readConfiguration(absolute(options_.configuration)).moveInto(given_))
        return error;
    auto sources = discoverSources(options_.root, options_.paths,
                                   [&](llvm::StringRef path) { return configurationOf(path); });
    if (!sources) return sources.takeError();
    const bool foundNothing = sources->empty();
    const std::vector<SourceFile> all = *sources;
    narrow(*sources);

    if (!options_.cacheFolder.empty())
      if (auto error = Cache::open(options_.cacheFolder).moveInto(cache_))
        warnAboutCache(std::move(error));
    if (auto error = analyzeAll(*sources)) return error;
    if (auto error = judgeByCallers(all)) return error;
    if (options_.isSurvey) gradeByProject(all);
    if (cache_) cache_->shrinkTo(options_.cacheBytes);

    Suppressor suppressor(options_.root, options_.listUnusedSuppressions);
    for (Report& part : parts_)
      if (auto error = filter(part, suppressor)) return error;
    if (!options_.shard) addCrossFileFindings(parts_, suppressor);
    Report report = mergeReports(std::move(parts_), options_.shard);
    report.root = options_.root;
    if (foundNothing)
      report.remarks.emplace_back("no source files found, besides ignored and excluded ones");
    recordSources(report);
    return report;
  }

 private:
  struct Pending {
    WorkUnit unit;
    std::string key;
    CallerIndex::Callers callers;
  };

  std::string absolute(const std::string& path) const {
    return withRealFolder(absolutePath(path, options_.root));
  }

  llvm::Expected<const Configuration&> configurationOf(llvm::StringRef path) {
    if (given_) return *given_;
    return finder_.forFile(path);
  }

  void warnAboutCache(llvm::Error error) {
    const std::string problem = llvm::toString(std::move(error));
    if (std::exchange(hasWarned_, true)) return;
    llvm::WithColor::warning(llvm::errs(), "widthlint")
        << printable("cannot write to the cache in " + options_.cacheFolder + ": " + problem)
        << '\n';
  }

  void narrow(std::vector<SourceFile>& sources) {
    if (options_.select) {
      std::vector<std::string> paths;
      std::ranges::transform(sources, std::back_inserter(paths), &SourceFile::path);
      options_.select(paths);
      const std::set<std::string> kept(paths.begin(), paths.end());
      std::erase_if(sources, [&](const SourceFile& source) { return !kept.contains(source.path); });
    }
    if (!options_.shard) return;
    std::map<std::string, size_t> rank;
    for (const auto& [index, source] : llvm::enumerate(sources)) rank[source.path] = index;
    std::erase_if(sources, [&](const SourceFile& source) {
      return rank[source.path] % options_.shard->count != options_.shard->index - 1;
    });
  }

  llvm::Error analyzeAll(const std::vector<SourceFile>& sources) {
    for (const SourceFile& source : sources)
      if (auto error = plan(source)) return error;
    analyzePending();
    return llvm::Error::success();
  }

  llvm::Expected<FileAnalyzer&> analyzerFor(const SourceFile& source,
                                            const Configuration& configuration) {
    ParseOptions parse{.root = source.projectTop, .flags = configuration.compilerFlags()};
    std::unique_ptr<FileAnalyzer>& analyzer = analyzers_[{parse.root, parse.flags}];
    if (analyzer) return *analyzer;
    llvm::append_range(parse.flags, options_.compilerFlags);
    if (!options_.buildFolder.empty()) parse.buildDir = absolute(options_.buildFolder);
    if (cache_) parse.cacheDir = cache_->folder();
    if (auto error = FileAnalyzer::create(parse).moveInto(analyzer)) return error;
    return *analyzer;
  }

  /// Takes the file's result from the cache, or queues the file.
  llvm::Error plan(const SourceFile& source, const CallerIndex::Callers& callers = {}) {
    if (!source.problem.empty()) {
      parts_.push_back(failedReport(source.path, source.problem));
      return llvm::Error::success();
    }
    auto configuration = configurationOf(source.path);
    if (!configuration) return configuration.takeError();
    Pending pending{{source.path, configuration->settings}, "", callers};
    WorkUnit& unit = pending.unit;
    // A comment that hides only a lower finding is still in use.
    unit.settings.level = options_.listUnusedSuppressions ? Level::Low : levelOf(*configuration);
    if (!isPythonFile(source.path)) {
      auto analyzer = analyzerFor(source, *configuration);
      if (!analyzer) return analyzer.takeError();
      unit.analyzer = &*analyzer;
    }
    if (cache_) {
      pending.key = cache_->keyFor(
          source.path, digestOf({source.projectTop, configuration->path, configuration->text,
                                 toString(unit.settings.level), digestOfCallers(callers)}));
      if (auto hit = cache_->find(pending.key, std::bind_front(&WorkUnit::fingerprint, &unit))) {
        hits_.emplace_back(unit.path, std::move(*hit));
        return llvm::Error::success();
      }
    }
    pending_.push_back(std::move(pending));
    return llvm::Error::success();
  }

  Level levelOf(const Configuration& configuration) const {
    return options_.level.value_or(configuration.settings.level);
  }

  /// Runs in a worker process.
  std::string analyzeAndStore(const Pending& pending) {
    Dependencies dependencies;
    Linkage linkage{pending.callers};
    Report report = pending.unit.analyze(dependencies, &linkage);
    const bool hasFailed = report.files.front().status() == Coverage::Failed;
    std::string result = encodeResult({std::move(report), std::move(linkage)});
    // A failure may be the machine's, so it is tried again next time.
    if (cache_ && !hasFailed)
      if (auto error =
              cache_->store(pending.key, dependencies,
                            std::bind_front(&WorkUnit::fingerprint, &pending.unit), result))
        warnAboutCache(std::move(error));
    return result;
  }

  void accept(const std::string& path, FileResult result) {
    callers_.add(path, std::move(result.linkage));
    parts_.push_back(std::move(result.report));
  }

  /// Decoding is most of the work when nothing has changed. The threads end before any fork.
  void acceptHits() {
    std::vector<FileResult> results(hits_.size());
    {
      llvm::DefaultThreadPool pool(llvm::hardware_concurrency(options_.jobs));
      for (size_t i = 0; i < hits_.size(); ++i)
        pool.async(
            [&, i] { results[i] = decoder_.decode(hits_[i].first, std::move(hits_[i].second)); });
    }
    for (size_t i = 0; i < hits_.size(); ++i) accept(hits_[i].first, std::move(results[i]));
    hits_.clear();
  }

  void analyzePending() {
    acceptHits();
    if (pending_.empty()) return;
    Progress progress(options_.showProgress, pending_.size());
    runInWorkers(
        pending_.size(), {options_.jobs, options_.secondsPerFile, options_.memoryBytesPerJob},
        [&](size_t task) { return analyzeAndStore(pending_[task]); },
        [&](size_t task, llvm::Expected<std::string> result) {
          const std::string& path = pending_[task].unit.path;
          accept(path, decoder_.decode(path, std::move(result)));
          progress.advance(relativePath(path, options_.root));
        });
    pending_.clear();
  }

  /// Analyzes again the files whose findings depend on what callers in other files pass.
  llvm::Error judgeByCallers(const std::vector<SourceFile>& all) {
    for (const Report& part : parts_) callers_.ask(part);
    const size_t reported = parts_.size();
    for (const SourceFile* source : callers_.missingSources(all))
      if (auto error = plan(*source)) return error;
    analyzePending();
    parts_.resize(reported);

    const std::map<std::string, CallerIndex::Callers> again = callers_.answer(all);
    std::erase_if(parts_,
                  [&](const Report& part) { return again.contains(part.files.front().path); });
    for (const SourceFile& source : all)
      if (const auto callers = again.find(source.path); callers != again.end())
        if (auto error = plan(source, callers->second)) return error;
    analyzePending();
    return llvm::Error::success();
  }

  void gradeByProject(const std::vector<SourceFile>& all) {
    UnusedCode unused;
    for (Report& part : parts_) {
      const std::string& path = part.files.front().path;
      const auto source = std::ranges::lower_bound(all, path, {}, &SourceFile::path);
      lowerHostCodeOfExamples(part, source->projectTop);
      unused.add(part, callers_.foundIn(path).namedEntries, source->projectTop);
    }
    unused.lowerFindings();
  }

  /// Leaves what the user wants to see of one file's report, with paths relative to the root.
  llvm::Error filter(Report& part, Suppressor& suppressor) {
    auto own = configurationOf(part.files.front().path);
    if (!own) return own.takeError();
    for (ReportedFinding& finding : std::exchange(part.findings, {})) {
      auto home = configurationOf(finding.site.file);
      if (!home) return home.takeError();
      if (own->isExcluded(finding.site.file) || home->isExcluded(finding.site.file) ||
          own->settings.disabledChecks.contains(finding.check))
        continue;
      makeRelative(finding, options_.root);
      finding.unit = relativePath(finding.unit, options_.root);
      part.findings.push_back(std::move(finding));
    }
    makeRelative(part.files.front(), options_.root);
    for (Site& site : part.judgedInContext) site.file = relativePath(site.file, options_.root);
    for (auto& [unit, boundaries] : std::exchange(part.boundaries, {})) {
      std::erase_if(boundaries.linked,
                    [&](const Signature& function) { return own->isExcluded(function.site.file); });
      forEachPath(boundaries, [&](std::string& path) { path = relativePath(path, options_.root); });
      if (options_.observeBoundaries) options_.observeBoundaries(unit, boundaries);
      part.boundaries[relativePath(unit, options_.root)] = std::move(boundaries);
    }
    suppressor.apply(part);
    recordSetAside(part, levelOf(*own));
    std::erase_if(part.findings,
                  [&](const Finding& finding) { return finding.level < levelOf(*own); });
    return llvm::Error::success();
  }

  const ProjectOptions& options_;
  std::optional<Configuration> given_;
  ConfigurationFinder finder_;
  std::optional<Cache> cache_;
  bool hasWarned_ = false;
  std::map<std::pair<std::string, std::vector<std::string>>, std::unique_ptr<FileAnalyzer>>
      analyzers_;
  CallerIndex callers_;
  ResultDecoder decoder_;
  std::vector<std::pair<std::string, std::string>> hits_;  ///< Paths, and their cached results.
  std::vector<Pending> pending_;
  std::vector<Report> parts_;
};

}  // namespace

llvm::Expected<Report> analyzeProject(const ProjectOptions& options) { return Run(options).run(); }

}  // namespace widthlint
