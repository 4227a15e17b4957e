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
  llvm::Error analyze(std::span<const SourceFile* const> sources, bool areContext = false);
  /// Null if the file was not analyzed. It stays where it is.
  FileResult* find(const std::string& path);

  void decide(std::span<Project::Task> tasks);

  /// Deletes the cache's oldest entries beyond its size.
  void shrinkCache() const;

 private:
  struct Pending {
    WorkUnit unit;
    std::string key;
  };

  llvm::Expected<Pending> plan(const SourceFile& source, bool isContext);
  llvm::Expected<FileAnalyzer&> analyzerFor(const SourceFile& source,
                                            const Configuration& configuration);
  std::string analyzeAndStore(const Pending& pending);
  void store(const std::string& key, const Dependencies& dependencies,
             Cache::Fingerprint fingerprint, const std::string& result);
  void warnAboutCache(llvm::Error error);

  const ProjectOptions& options_;
  ConfigurationOf configurationOf_;
  std::optional<Cache> cache_;
  bool hasWarned_ = false;
  std::map<std::pair<std::string, std::vector<std::string>>, std::unique_ptr<FileAnalyzer>>
      analyzers_;
  ResultDecoder decoder_;
  std::map<std::string, FileResult> results_;
};

}  // namespace widthlint
