#include "driver/project/Analyses.h"

#include "checks/engine/Findings.h"
#include "driver/parse/Digest.h"
#include "driver/project/Packing.h"
#include "driver/project/Progress.h"
#include "driver/project/Threads.h"
#include "driver/project/Trust.h"
#include "driver/project/Workers.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/WithColor.h"

namespace widthlint {
namespace {

WorkerLimits limitsOf(const ProjectOptions& options) {
  return {options.jobs, options.secondsPerFile, options.memoryBytesPerJob};
}

std::string noFingerprint(const std::vector<std::string>& /*searched*/) { return ""; }

/// A result from the cache, and where it is to be decoded to.
struct Stored {
  std::string path;
  std::string key;
  std::string bytes;
  FileResult* result;
};

using Tasks = std::vector<Project::Task*>;

std::string encodeAnswers(const Tasks& tasks) {
  std::string bytes;
  for (const Project::Task* task : tasks)
    bytes += pack(encode(*task->outcome)) + pack(task->rest.value_or(""));
  return bytes;
}

void decodeAnswers(llvm::StringRef bytes, const Tasks& tasks) {
  for (Project::Task* task : tasks) {
    const std::optional<std::string> outcome = unpack(takeField(bytes));
    std::optional<std::string> rest = unpack(takeField(bytes));
    if (!outcome || !rest) return;
    task->outcome = decodeOutcome(*outcome);
    if (!rest->empty()) task->rest = std::move(rest);
  }
}

}  // namespace

Analyses::Analyses(const ProjectOptions& options, ConfigurationOf configurationOf)
    : options_(options), configurationOf_(configurationOf) {
  if (!options.cacheFolder) return;
  if (auto error = Cache::open(*options.cacheFolder).moveInto(cache_))
    warnAboutCache(std::move(error));
}

void Analyses::warnAboutCache(llvm::Error error) {
  const std::string problem = llvm::toString(std::move(error));
  if (std::exchange(hasWarned_, true)) return;
  llvm::WithColor::warning(llvm::errs(), "widthlint")
      << printable("cannot write to the cache in " + *options_.cacheFolder + ": " + problem)
      << '\n';
}

void Analyses::shrinkCache() const {
  if (cache_) cache_->shrinkTo(options_.cacheBytes);
}

FileResult* Analyses::find(const std::string& path, bool asContext) {
  const auto found = results_.find(roleOf(path, asContext));
  return found == results_.end() ? nullptr : &found->second;
}

llvm::Expected<FileAnalyzer&> Analyses::analyzerFor(const SourceFile& source,
                                                    const Configuration& configuration) {
  ParseOptions parse{
      .root = source.projectTop, .flags = configuration.compilerFlags(), .keepsSnapshot = true};
  std::unique_ptr<FileAnalyzer>& analyzer = analyzers_[{parse.root, parse.flags}];
  if (analyzer) return *analyzer;
  llvm::append_range(parse.flags, options_.compilerFlags);
  if (options_.buildFolder)
    parse.buildFolder = withRealFolder(absolutePath(*options_.buildFolder, options_.root));
  if (cache_) parse.preambleFolder = cache_->preambleFolder();
  if (auto error = FileAnalyzer::create(parse).moveInto(analyzer)) return error;
  return *analyzer;
}

llvm::Expected<Flags> Analyses::flagsFor(const SourceFile& source) {
  auto configuration = configurationOf_(source.path);
  if (!configuration) return configuration.takeError();
  auto analyzer = analyzerFor(source, *configuration);
  if (!analyzer) return analyzer.takeError();
  return analyzer->flagsFor(source.path);
}

llvm::Expected<Analyses::Pending> Analyses::plan(const SourceFile& source, bool isContext) {
  auto configuration = configurationOf_(source.path);
  if (!configuration) return configuration.takeError();
  Pending pending{{source.path, configuration->settings}, source.projectTop};
  pending.unit.settings.isContext = isContext;
  pending.unit.settings.keepsEntriesWhole = options_.keepsEntriesWhole;
  if (!isPythonFile(source.path)) {
    auto analyzer = analyzerFor(source, *configuration);
    if (!analyzer) return analyzer.takeError();
    pending.unit.analyzer = &*analyzer;
    if (options_.buildFolder || !configuration->includeFolders.empty())
      untrusted_.merge(untrustedAmong(analyzer->flagsFor(source.path), source.projectTop));
  }
  if (const auto part = options_.parts.find(source.path);
      part != options_.parts.end() && !isContext)
    pending.unit.part = part->second;
  if (cache_)
    pending.cacheKey = cache_->keyFor(
        source.path,
        digestOf({source.projectTop, configuration->path.value_or(""), configuration->text,
                  isContext ? "context" : pending.unit.part.describe(),
                  options_.keepsEntriesWhole ? "whole" : "",
                  // A part is given by its lines, so those must not move.
                  pending.unit.part.isWhole() ? "" : cache_->stateOf(source.path)}));
  return pending;
}

void Analyses::store(const std::optional<std::string>& key, const Dependencies& dependencies,
                     Cache::Fingerprint fingerprint, const std::string& result,
                     std::optional<llvm::StringRef> projectTop) {
  if (!key) return;
  if (auto error = cache_->store(*key, dependencies, fingerprint, result, projectTop))
    warnAboutCache(std::move(error));
}

/// Runs in a worker process.
std::string Analyses::analyzeAndStore(const Pending& pending) {
  const auto fingerprint = std::bind_front(&WorkUnit::fingerprint, &pending.unit);
  if (const std::optional<Cache::Hit>& hit = pending.moved)
    if (std::optional<std::string> bytes = moveResult(pending.unit.path, hit->result, hit->moved)) {
      store(pending.cacheKey, hit->dependencies, fingerprint, *bytes, pending.projectTop);
      return std::move(*bytes);
    }
  Dependencies dependencies;
  FileResult result = pending.unit.analyze(dependencies);
  const bool hasFailed =
      result.report.files.front().status() == Coverage::Failed || result.fragment.hasFailed;
  std::string bytes = encodeResult(std::move(result));
  // A failure may be the machine's, so it is tried again next time.
  if (!hasFailed) store(pending.cacheKey, dependencies, fingerprint, bytes, pending.projectTop);
  return bytes;
}

FileResult Analyses::decode(const std::string& path, const std::optional<std::string>& key,
                            llvm::Expected<std::string> bytes) {
  std::string digest = key && bytes ? digestOf({*key, *bytes}) : "";
  FileResult result = decoder_.decode(path, std::move(bytes));
  result.digest = std::move(digest);
  return result;
}

llvm::Error Analyses::analyze(std::span<const SourceFile* const> sources, bool areContext,
                              llvm::function_ref<void()> meanwhile) {
  std::vector<Pending> pending;
  std::vector<Stored> hits;
  for (const SourceFile* source : sources) {
    if (find(source->path, areContext)) continue;
    if (source->problem) {
      FileResult& result = results_[roleOf(source->path, areContext)];
      result = failedResult(source->path, *source->problem);
      if (source->isOutside) result.report.files.front().gaps.front().kind = GapKind::Unsupported;
      continue;
    }
    llvm::Expected<Pending> next = plan(*source, areContext);
    if (!next) return next.takeError();
    const auto fingerprint = std::bind_front(&WorkUnit::fingerprint, &next->unit);
    std::optional<Cache::Hit> hit =
        next->cacheKey ? cache_->find(*next->cacheKey, fingerprint) : std::nullopt;
    if (hit && hit->moved.empty()) {
      hits.push_back({source->path, *next->cacheKey, std::move(hit->result),
                      &results_[roleOf(source->path, areContext)]});
    } else {
      next->moved = std::move(hit);
      pending.push_back(std::move(*next));
    }
  }
  Progress progress(options_.showProgress, pending.size());
  runInWorkers(
      pending.size(), limitsOf(options_),
      [&](size_t task) { return analyzeAndStore(pending[task]); },
      [&](size_t task, llvm::Expected<std::string> result) {
        const std::string& path = pending[task].unit.path;
        results_[roleOf(path, areContext)] =
            decode(path, pending[task].cacheKey, std::move(result));
        progress.advance(relativePath(path, options_.root));
      },
      [&] {
        // Decoding is most of the work when nothing has changed.
        forEachInThreads(options_.jobs, hits, [&](Stored& hit) {
          *hit.result = decode(hit.path, hit.key, std::move(hit.bytes));
        });
        if (meanwhile && !pending.empty()) meanwhile();
      });
  return llvm::Error::success();
}

std::vector<llvm::Expected<std::string>> Analyses::compute(
    size_t count, llvm::function_ref<Job(size_t)> describe,
    llvm::function_ref<std::string(size_t)> work) {
  std::vector<llvm::Expected<std::string>> results;
  std::vector<std::pair<size_t, std::optional<std::string>>> open;
  for (size_t index = 0; index < count; ++index) {
    std::optional<std::string> key;
    if (cache_) {
      const Job job = describe(index);
      key = cache_->keyFor(job.path, job.digest);
    }
    std::optional<Cache::Hit> hit = key ? cache_->find(*key, noFingerprint) : std::nullopt;
    if (!hit) open.emplace_back(index, std::move(key));
    llvm::cantFail(results.emplace_back(hit ? std::move(hit->result) : "").takeError());
  }
  runInWorkers(
      open.size(), limitsOf(options_),
      [&](size_t task) {
        std::string result = work(open[task].first);
        store(open[task].second, {}, noFingerprint, result, /*projectTop=*/std::nullopt);
        return result;
      },
      [&](size_t task, llvm::Expected<std::string> result) {
        results[open[task].first] = std::move(result);
      });
  return results;
}

std::optional<std::string> Analyses::recall(
    const Job& job, llvm::function_ref<bool(const std::vector<std::string>&)> stillHolds) {
  std::optional<Cache::Hit> hit =
      cache_->find(cache_->keyFor(job.path, job.digest), [&](const std::vector<std::string>& log) {
        return stillHolds(log) ? noFingerprint(log) : "outdated";
      });
  return hit ? std::optional(std::move(hit->result)) : std::nullopt;
}

void Analyses::remember(const Job& job, const std::vector<std::string>& log,
                        const std::string& result) {
  store(cache_->keyFor(job.path, job.digest), {.searched = log}, noFingerprint, result,
        /*projectTop=*/std::nullopt);
}

void Analyses::decide(std::span<Project::Task> tasks) {
  llvm::MapVector<const Fragment*, Tasks> byHome;
  for (Project::Task& task : tasks) byHome[task.home].push_back(&task);
  const auto homes = byHome.takeVector();
  // The file was analyzed, so its configuration has been read.
  const auto configurationAt = [&](size_t index) -> const Configuration& {
    return llvm::cantFail(configurationOf_(homes[index].first->path));
  };
  auto answers = compute(
      homes.size(),
      [&](size_t index) {
        Job job{homes[index].first->path, configurationAt(index).text};
        for (const Project::Task* task : homes[index].second)
          job.digest = digestOf({job.digest, keyOf(task->origin), task->body,
                                 std::to_string(llvm::to_underlying(task->goal))});
        return job;
      },
      [&](size_t index) {
        decideTasks(homes[index].second, configurationAt(index).settings);
        return encodeAnswers(homes[index].second);
      });
  std::vector<std::pair<std::string, Tasks>> answered;
  for (const auto [home, answer] : llvm::zip(homes, answers))
    if (auto bytes = llvm::expectedToOptional(std::move(answer)))
      answered.emplace_back(std::move(*bytes), home.second);
  forEachInThreads(options_.jobs, answered,
                   [](const auto& answer) { decodeAnswers(answer.first, answer.second); });
}

}  // namespace widthlint
