#pragma once

// The result of a run: the findings, and how much of each file was analyzed. Every output format is
// written from this one structure, by a file of its own. The JSON format can also be read back, to
// merge shards or to probe findings.

#include "checks/model/Accesses.h"
#include "checks/model/Wording.h"

namespace widthlint {

/// What the probe said about a finding.
struct ProbeOutcome {
  std::string verdict;  ///< One of those in docs/probe.md, such as "confirmed".
  std::string summary;  ///< One sentence for people.
  std::string json;     ///< The finding's `probe` object, serialized.
};

struct ReportedFinding : Finding {
  std::string unit;  ///< The file whose analysis gave this finding.
  std::optional<ProbeOutcome> probe;
  /// In a shard: other units' views of this bug, one of which may stand in for it after the merge.
  std::vector<ReportedFinding> duplicates;
  /// With `--diff`: the line of the change that bears most on it, if its own line is not one.
  std::optional<Site> changedAt;
  bool undoesWidening = false;  ///< It fails a gate whatever its level; not stored.
  bool isSetAside = false;      ///< Its last reason is one that only a survey has; not stored.
  size_t gateNotes = 0;         ///< The last notes, which say why a gate stops at it; not stored.

  void addGateNote(std::string note) {
    notes.push_back(std::move(note));
    ++gateNotes;
  }
};

/// Where a review should show it: hosts drop or hide annotations away from the changed lines.
inline const Site& annotatedSite(const ReportedFinding& finding) {
  return finding.changedAt ? *finding.changedAt : finding.site;
}

/// How loudly a review should show it. The finding keeps its level.
inline Level annotatedSeverity(const ReportedFinding& finding) {
  return finding.undoesWidening ? Level::High : finding.level;
}

/// A place and a sentence about it.
struct Notice {
  Site site;
  std::string text;

  friend auto operator<=>(const Notice&, const Notice&) = default;
};

/// One of the parts into which `--shard` splits a run, counted from 1.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

/// How many places in the source have each `Safety`.
struct AccessTotals {
  unsigned safe = 0;
  unsigned unsafe = 0;
  unsigned unknown = 0;
};

/// The result of a run. Every path in it is relative to `root`.
struct Report {
  std::string root;                        ///< Absolute; the working directory, as a rule.
  std::vector<FileStatus> files;           ///< By path.
  std::vector<ReportedFinding> findings;   ///< The highest level first, then the cheapest.
  std::vector<ReportedFinding> setAside;   ///< See driver/project/Survey.h.
  std::vector<Notice> unusedSuppressions;  ///< Filled only on request.
  std::optional<AccessTotals> accesses =
      AccessTotals();  ///< None if a report that was merged had none.
  /// The SHA-256 of each file that the findings name, so that a stale report can be recognized.
  std::map<std::string, std::string> sources;
  /// Closing sentences for people, such as how many findings a baseline hid.
  std::vector<std::string> remarks;
  /// The command that would accept these findings as a baseline; none if one is in use.
  std::optional<std::string> adoptCommand;
  /// The one that gives the limits of the same files. None in a gate.
  std::optional<std::string> limitsCommand;
  bool showsTraces = false;  ///< In the text format.

  std::optional<Shard> shard;
  // What other reports must know when they are merged with this one.
  AccessMap accessPlaces;
  /// Only the shards of version 0.1 have these: entries whose findings are replaced by their
  /// callers'.
  std::vector<Site> judgedInContext;
  std::vector<Site> usedSuppressions;
  std::map<std::string, Boundaries> boundaries;  ///< By file.
};

/// Totals over a report's files.
struct Totals {
  unsigned partialFiles = 0;
  unsigned failedFiles = 0;
  unsigned kernelsSeen = 0;
  unsigned kernelsAnalyzed = 0;
};
Totals totalsOf(const Report& report);

/// "analyzed 10 of 12 kernels in 3 files; 2 kernels not analyzed; 1 file partial".
std::string describeCoverage(const Report& report);

/// "accesses: 12 safe, 2 can wrap at some size, 1 unknown". Empty if there are none.
std::string describeAccesses(const Report& report);

/// "1 file", "2 files".
std::string counted(size_t count, std::string_view noun);

/// Text that is safe to show on one line of a terminal or a CI log: control characters and bytes
/// that are not UTF-8 become escapes such as `\x1b`.
std::string printable(std::string_view text);

/// The findings and their `duplicates` as one flat list.
std::vector<ReportedFinding> withDuplicates(std::vector<ReportedFinding> findings);

/// The highest level first, then by place.
bool comesBefore(const ReportedFinding& a, const ReportedFinding& b);

/// The memory of its breaking call. More than any if it has none.
Int footprintOf(const Finding& finding);

/// Puts files and findings in the order that `Report` promises.
void sortReport(Report& report);

}  // namespace widthlint
