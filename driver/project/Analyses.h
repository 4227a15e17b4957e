#pragma once

// The results of single files and of linked programs: from the cache, or from worker processes.

#include "checks/link/Project.h"
#include "driver/project/AnalyzeProject.h"
#include "driver/project/Cache.h"
#include "driver/project/Discovery.h"
#include "driver/project/FileResult.h"
#include "driver/project/WorkUnit.h"

namespace widthlint {

class Analyses {
 public:
  Analyses(const ProjectOptions& options, ConfigurationOf configurationOf);

  /// Makes sure that each file has a result. An error means that the request itself is wrong.
  /// `meanwhile` is work for the time that would be spent waiting for workers, if there is any.
  llvm::Error analyze(std::span<const SourceFile* const> sources, bool areContext = false,
                      llvm::function_ref<void()> meanwhile = nullptr);
  /// Null if the file was not analyzed. It stays where it is.
  FileResult* find(const std::string& path, bool asContext = false);

  /// What decides how a C or C++ file is read, besides the sources.
  llvm::Expected<Flags> flagsFor(const SourceFile& source);
  /// The include folders and forced includes of the files so far that may not be read.
  const std::set<std::string>& untrustedPlaces() const { return untrusted_; }

  void decide(std::span<Project::Task> tasks);

  /// Work whose result follows from `digest` alone.
  struct Job {
    std::string path;  ///< Of the file that it belongs to.
    std::string digest;
  };
  /// One result for each of `count` jobs: from the cache, or from `work` in a worker.
  std::vector<llvm::Expected<std::string>> compute(size_t count,
                                                   llvm::function_ref<Job(size_t)> describe,
                                                   llvm::function_ref<std::string(size_t)> work);

  bool hasCache() const { return cache_.has_value(); }
  /// For work that also depends on what its `log` lists. Both need a cache.
  void remember(const Job& job, const std::vector<std::string>& log, const std::string& result);
  std::optional<std::string> recall(
      const Job& job, llvm::function_ref<bool(const std::vector<std::string>& log)> stillHolds);

  /// Deletes the cache's oldest entries beyond its size.
  void shrinkCache() const;

 private:
  struct Pending {
    WorkUnit unit;
    std::string projectTop;
    std::optional<std::string> cacheKey;
    std::optional<Cache::Hit> moved;  ///< Its result before an edit to comments.
  };

  /// A file of which the run judges only a part has a second result, as context for the others.
  using Role = std::pair<std::string, bool>;
  Role roleOf(const std::string& path, bool asContext) const {
    return {path, asContext && options_.parts.contains(path)};
  }

  llvm::Expected<Pending> plan(const SourceFile& source, bool isContext);
  llvm::Expected<FileAnalyzer&> analyzerFor(const SourceFile& source,
                                            const Configuration& configuration);
  std::string analyzeAndStore(const Pending& pending);
  FileResult decode(const std::string& path, const std::optional<std::string>& key,
                    llvm::Expected<std::string> bytes);
  void store(const std::optional<std::string>& key, const Dependencies& dependencies,
             Cache::Fingerprint fingerprint, const std::string& result,
             std::optional<llvm::StringRef> projectTop);
  void warnAboutCache(llvm::Error error);

  const ProjectOptions& options_;
  ConfigurationOf configurationOf_;
  std::optional<Cache> cache_;
  bool hasWarned_ = false;
  std::map<std::pair<std::string, std::vector<std::string>>, std::unique_ptr<FileAnalyzer>>
      analyzers_;
  ResultDecoder decoder_;
  std::map<Role, FileResult> results_;
  std::set<std::string> untrusted_;
};

}  // namespace widthlint
