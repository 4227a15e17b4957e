#pragma once

// Takes a run from paths to a report. It finds the source files, analyzes each in a worker process
// so that a crash costs only that file, caches the results, and links the files' fragments. The
// link step may ask for further files, which a text index of the checkout finds (SourceIndex.h).

#include <functional>

#include "checks/model/Settings.h"
#include "driver/parse/FilePart.h"
#include "driver/report/Report.h"
#include "llvm/Support/Error.h"

namespace widthlint {

struct ProjectOptions {
  std::string root;                ///< Absolute. Other paths here, and the report's, start from it.
  std::vector<std::string> paths;  ///< Files and folders; none means `root`.
  std::optional<std::string> buildFolder;  ///< Holds a compile database.
  std::vector<std::string> compilerFlags;
  std::vector<std::string> trusted;  ///< Folders outside the checkout that sources may come from.
  std::optional<std::string> configuration;  ///< Replaces the search for .widthlint.yaml.
  std::optional<Level> level;                ///< Overrides the configuration's.
  /// If set, may erase from the absolute paths that were found, before they are sharded.
  std::function<void(std::vector<std::string>& files)> select;
  std::map<std::string, FilePart> parts;  ///< Of these files, by absolute path, no more is judged.
  /// If set, picks findings below the level that are reported all the same.
  std::function<bool(const Finding&)> alsoReports;
  std::vector<FixedSize> shapes;  ///< These come before the configuration's.
  std::optional<Shard> shard;
  /// The run is a look at whole folders, in which unused code and examples matter less.
  bool isSurvey = false;
  bool listUnusedSuppressions = false;
  /// Only what the files show before the link step: compiler errors, gaps and ABI mismatches.
  bool skipsLink = false;
  bool keepsEntriesWhole = false;  ///< See `Settings`.

  std::optional<std::string> cacheFolder;
  uint64_t cacheBytes = uint64_t{1} << 30;
  unsigned jobs = 1;
  unsigned secondsPerFile = 120;
  uint64_t memoryBytesPerJob = uint64_t{4} << 30;
  bool showProgress = false;

  bool namesFiles() const;  ///< And not only folders.
};

/// Finds the sources, analyzes them in worker processes and merges the results. A file that cannot
/// be analyzed is `failed` in the report; an error means that the request itself is wrong.
llvm::Expected<Report> analyzeProject(const ProjectOptions& options);

}  // namespace widthlint
