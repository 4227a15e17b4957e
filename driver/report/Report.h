#pragma once

#include "checks/model/Finding.h"

namespace widthlint {

/// What the probe said about a finding.
struct ProbeOutcome {
  std::string verdict;  ///< "confirmed", "refuted" or "skipped".
  std::string summary;  ///< One sentence for people.
  std::string json;     ///< The finding's `probe` object, serialized.
};

struct ReportedFinding : Finding {
  std::optional<ProbeOutcome> probe;
};

/// One of the parts into which `--shard` splits a run, counted from 1.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

/// The result of a run. Every path in it is relative to `root`.
struct Report {
  std::string root;                       ///< Absolute; the working directory, as a rule.
  std::vector<FileStatus> files;          ///< By path.
  std::vector<ReportedFinding> findings;  ///< The highest level first, then by place.
  std::vector<Site> unusedSuppressions;   ///< Filled only on request.
  /// Closing sentences for people, such as how many findings a baseline hid.
  std::vector<std::string> remarks;

  std::optional<Shard> shard;
  std::vector<Site> judgedInContext;  ///< Kept in a shard, for the merge.
};

std::string_view toString(Level level);
std::string_view toString(Stage stage);
std::string_view toString(Coverage coverage);

/// Totals over a report's files.
struct Totals {
  unsigned partialFiles = 0;
  unsigned failedFiles = 0;
  unsigned kernelsSeen = 0;
  unsigned kernelsAnalyzed = 0;
};
Totals totalsOf(const Report& report);

/// "analyzed 10 of 12 kernels in 3 files; 2 kernels were not analyzed (1 file partial)".
std::string describeCoverage(const Report& report);

/// "1 file", "2 files".
std::string counted(size_t count, std::string_view noun);

/// Puts files and findings in the order that `Report` promises.
void sortReport(Report& report);

}  // namespace widthlint
