#include "driver/report/Merge.h"

#include <set>

#include "driver/report/CoverageLoss.h"
#include "driver/report/JointFixes.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// The places that identify a bug.
std::set<Site> blamedBy(const Finding& finding) {
  std::set<Site> sites{startOf(finding.site)};
  for (const TraceStep& step : finding.trace)
    if (step.narrow) sites.insert(startOf(step.site));
  return sites;
}

template <typename Item>
void moveAll(std::vector<Item>& from, std::vector<Item>& to) {
  std::ranges::move(from, std::back_inserter(to));
  from.clear();
}

template <typename Item>
void sortUnique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(llvm::unique(items), items.end());
}

bool isBetterEvidence(const ReportedFinding& a, const ReportedFinding& b) {
  if (a.level == b.level && a.witness.has_value() != b.witness.has_value())
    return a.witness.has_value();
  return comesBefore(a, b);
}

/// Keeps the best view of each bug. A unit has already told its own findings apart.
class Deduplicator {
 public:
  explicit Deduplicator(bool keepDuplicates) : keepDuplicates_(keepDuplicates) {}

  /// Findings must come best first.
  void add(ReportedFinding finding) {
    const std::set<Site> blamed = blamedBy(finding);
    if (ReportedFinding* original = originalOf(finding)) {
      // A chain that crosses files can only be repaired by the file that holds its narrow steps.
      if (!original->fix && finding.fix) {
        original->fix = finding.fix;
        original->noFixBecause.reset();
      }
      // Each file guards its own launches.
      for (const Edit& edit : finding.guard)
        if (!original->guard.empty() && !llvm::is_contained(original->guard, edit))
          original->guard.push_back(edit);
      if (!keepDuplicates_ && (finding.level == Level::Low) == (original->level == Level::Low))
        addSteps(finding, *original);
      const bool sharesItsFate = startOf(finding.site) == startOf(original->site) &&
                                 blamed == blamedBy(*original) &&
                                 (!finding.fix || finding.fix->awaited.empty());
      if (keepDuplicates_ && !sharesItsFate) original->duplicates.push_back(std::move(finding));
      return;
    }
    for (const Site& site : blamed) owners_.emplace(site, kept_.size());
    kept_.push_back(std::move(finding));
  }

  std::vector<ReportedFinding> finish() { return std::move(kept_); }

 private:
  /// Any other shared step may be only a helper or a type alias, which many bugs have in common.
  ReportedFinding* originalOf(const ReportedFinding& finding) {
    for (const auto& owner : llvm::make_range(owners_.equal_range(startOf(finding.site))))
      if (kept_[owner.second].unit != finding.unit) return &kept_[owner.second];
    return nullptr;
  }

  /// Each launcher has its own steps to change, although they meet in one helper or kernel.
  static void addSteps(const Finding& duplicate, Finding& original) {
    std::set<Site> blamed = blamedBy(original);
    for (const TraceStep& step : duplicate.trace)
      if (step.narrow && !original.trace.empty() && blamed.insert(startOf(step.site)).second)
        original.trace.insert(original.trace.end() - 1, step);
  }

  bool keepDuplicates_;
  std::vector<ReportedFinding> kept_;
  std::multimap<Site, size_t> owners_;
};

void mergeFindings(Report& report) {
  std::vector<ReportedFinding> all = withDuplicates(std::move(report.findings));
  for (Site& site : report.judgedInContext) site = startOf(site);
  sortUnique(report.judgedInContext);
  const auto isJudgedInContext = [&](const Finding& finding) {
    return std::ranges::binary_search(report.judgedInContext, startOf(finding.entry));
  };
  std::erase_if(all, isJudgedInContext);
  std::erase_if(report.setAside, isJudgedInContext);
  std::ranges::sort(all, isBetterEvidence);
  if (!report.shard) joinFixes(all);
  Deduplicator deduplicator(report.shard.has_value());
  for (ReportedFinding& finding : all) deduplicator.add(std::move(finding));
  report.findings = deduplicator.finish();
}

void mergeSuppressions(Report& report) {
  sortUnique(report.usedSuppressions);
  sortUnique(report.unusedSuppressions);
  std::erase_if(report.unusedSuppressions, [&](const Notice& unused) {
    return std::ranges::binary_search(report.usedSuppressions, unused.site);
  });
}

/// A file that several reports cover keeps its worst status.
void mergeFiles(std::vector<FileStatus>& files) {
  std::ranges::sort(files, [](const FileStatus& a, const FileStatus& b) {
    return std::tuple(a.path, lossOf(b.status()), a.reason()) <
           std::tuple(b.path, lossOf(a.status()), b.reason());
  });
  files.erase(std::ranges::unique(files, {}, &FileStatus::path).begin(), files.end());
}

void addTo(AccessTotals& totals, const AccessMap& places) {
  for (const Safety safety : llvm::make_second_range(places))
    ++(safety == Safety::Safe     ? totals.safe
       : safety == Safety::Unsafe ? totals.unsafe
                                  : totals.unknown);
}

/// Files and shards share the places in their headers. Whole reports list none, and add up.
void appendAccesses(const Report& part, Report& report) {
  addAccesses(report.accessPlaces, part.accessPlaces);
  if (!part.accesses) report.accesses.reset();
  if (!report.accesses || !part.accessPlaces.empty()) return;
  report.accesses->safe += part.accesses->safe;
  report.accesses->unsafe += part.accesses->unsafe;
  report.accesses->unknown += part.accesses->unknown;
}

void append(Report& part, Report& report) {
  appendAccesses(part, report);
  moveAll(part.findings, report.findings);
  moveAll(part.setAside, report.setAside);
  moveAll(part.files, report.files);
  moveAll(part.unusedSuppressions, report.unusedSuppressions);
  moveAll(part.remarks, report.remarks);
  moveAll(part.judgedInContext, report.judgedInContext);
  moveAll(part.usedSuppressions, report.usedSuppressions);
  report.sources.merge(part.sources);
  report.boundaries.merge(part.boundaries);
}

llvm::Error checkShards(const std::vector<Report>& parts) {
  std::set<unsigned> seen;
  unsigned count = 0;
  const auto refuse = [&](unsigned index, const char* problem) {
    return llvm::createStringError("shard " + llvm::Twine(index) + "/" + llvm::Twine(count) +
                                   problem);
  };
  for (const Report& part : parts) {
    if (!part.shard) continue;
    if (count != 0 && part.shard->count != count)
      return llvm::createStringError("these shards come from different runs, split " +
                                     llvm::Twine(count) + " and " + llvm::Twine(part.shard->count) +
                                     " ways");
    count = part.shard->count;
    if (!seen.insert(part.shard->index).second) return refuse(part.shard->index, " is given twice");
  }
  for (unsigned index = 1; index <= count; ++index)
    if (!seen.contains(index)) return refuse(index, " is missing, so its files were not analyzed");
  return llvm::Error::success();
}

}  // namespace

Report mergeReports(std::vector<Report> parts, std::optional<Shard> shard) {
  Report report;
  report.shard = shard;
  for (Report& part : parts) append(part, report);
  mergeFiles(report.files);
  mergeFindings(report);
  mergeSuppressions(report);
  sortUnique(report.remarks);
  if (report.accesses) addTo(*report.accesses, report.accessPlaces);
  report.judgedInContext.clear();
  if (!shard) {
    report.accessPlaces.clear();
    report.usedSuppressions.clear();
  }
  sortReport(report);
  return report;
}

llvm::Error checkMergeable(const std::vector<Report>& parts) {
  std::map<std::string, std::string> sources;
  for (const Report& part : parts)
    for (const auto& [path, hash] : part.sources)
      if (sources.try_emplace(path, hash).first->second != hash)
        return llvm::createStringError("the reports saw different versions of " + path);
  return checkShards(parts);
}

}  // namespace widthlint
