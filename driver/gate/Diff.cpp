#include "driver/gate/Diff.h"

#include "checks/config/FileKinds.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/gate/Hunks.h"
#include "driver/gate/ScratchCache.h"
#include "driver/gate/impact/Impact.h"
#include "driver/report/Paths.h"

namespace widthlint {
namespace {

constexpr const char* kMergeHead = "MERGE_HEAD";

/// A gap's reason without its line numbers, which an edit shifts.
std::string identityOf(const Gap& gap) {
  std::string reason = gap.reason;
  std::erase_if(reason, llvm::isDigit);
  return reason;
}

class Judge {
 public:
  Judge(const ProjectOptions& project, const DiffOptions& options, const std::string& top,
        Revisions revisions)
      : project_(project),
        options_(options),
        revisions_(std::move(revisions)),
        scans_(revisions_.trees, revisions_.changed),
        impact_(project, top, scans_),
        hunks_(scans_, [this](const std::string& path) { return impact_.earlierPathOf(path); }) {}

  llvm::Expected<Report> run(Comparison& comparison) {
    comparison.after = std::make_shared<SourceTree::Use>(revisions_.trees.after);
    for (const std::string& path : revisions_.changed)
      comparison.changed.insert(relativePath(path, project_.root));
    if (auto error = impact_.find()) return error;
    ProjectOptions later = restrictedTo(impact_.parts(Side::After));
    later.alsoReports = [&](const Finding& finding) { return undoesWidening(finding); };
    auto report = analyzeProject(later);
    if (!report) return report;

    for (ReportedFinding& finding : report->findings) annotate(finding, comparison);
    if (auto error = compare(*report, comparison))
      return llvm::createStringError("cannot analyze the code as it was at " + comparison.revision +
                                     ": " + toString(std::move(error)));
    addRemarks(*report, comparison.revision);
    return report;
  }

 private:
  std::string full(const std::string& path) const { return absolutePath(path, project_.root); }
  Site full(Site site) const {
    site.file = full(site.file);
    return site;
  }

  ProjectOptions restrictedTo(const Impact::Parts& parts) const {
    ProjectOptions options = project_;
    if (!options_.takesWholeFiles) options.parts = withoutWholeFiles(parts);
    options.select = [parts, this](std::vector<std::string>& files) {
      if (project_.select) project_.select(files);
      // What is not there stays, so that a misspelled path fails as it does without --diff.
      std::erase_if(files, [&](const std::string& file) {
        const bool isMisspelled = !SourceTree::current().exists(file) &&
                                  !llvm::sys::fs::is_symlink_file(file) &&
                                  !revisions_.changed.contains(file);
        return !isMisspelled && (!parts.contains(file) || revisions_.bystanders.contains(file));
      });
    };
    return options;
  }

  bool undoesWidening(const Finding& finding) {
    return finding.witness && finding.witness->intended != finding.witness->actual &&
           llvm::any_of(finding.trace, [&](const TraceStep& step) {
             return hunks_.narrows(full(step.site), step);
           });
  }

  void annotate(ReportedFinding& finding, Comparison& comparison) {
    finding.undoesWidening = undoesWidening(finding);
    std::vector<TraceStep> steps = finding.trace;
    for (const Site& site : {finding.site, finding.entry})
      if (!site.file.empty()) steps.push_back({.site = site});
    for (TraceStep& step : steps) {
      if (hunks_.touches(full(step.site))) comparison.touched.insert(step.site);
      step.site = full(step.site);
    }
    if (finding.undoesWidening) {
      finding.addGateNote("this change takes out a widening, so it fails the gate at any level");
      std::erase_if(steps, [&](const TraceStep& step) { return !hunks_.narrows(step.site, step); });
    }
    if (comparison.touched.contains(finding.site)) return;
    finding.changedAt = hunks_.nearestTo(steps, suspects());
    if (!finding.changedAt) return;
    finding.changedAt->file = relativePath(finding.changedAt->file, project_.root);
    finding.addGateNote("the code at " + finding.site.file + ":" +
                        std::to_string(finding.site.line) + " is unchanged; see the change at " +
                        finding.changedAt->file + ":" + std::to_string(finding.changedAt->line));
  }

  /// The changed files that an analysis may read.
  std::set<std::string> suspects() const {
    std::set<std::string> files;
    for (const std::string& path : revisions_.changed)
      if (isCFamilyFile(path) || isPythonFile(path) || hasExtension(path, {".inc", ".def"}) ||
          llvm::sys::path::filename(path) == kConfigurationName ||
          (project_.configuration && path == full(*project_.configuration)))
        files.insert(path);
    return files;
  }

  void addEarlierPath(const std::string& path, std::set<std::string>& files) const {
    if (const std::optional<std::string> earlier = impact_.earlierPathOf(full(path)))
      files.insert(*earlier);
  }

  /// The earlier versions of the files that gave the report its findings and gaps.
  std::set<std::string> earlierUnits(const Report& report) const {
    std::set<std::string> files;
    for (const ReportedFinding& finding : report.findings) addEarlierPath(finding.unit, files);
    for (const FileStatus& file : report.files)
      if (file.status() == Coverage::Partial && revisions_.changed.contains(full(file.path)))
        addEarlierPath(file.path, files);
    return files;
  }

  /// Old code may have had the finding under another caller or none, or in another changed file.
  void addOtherPlaces(const Finding& finding, std::set<std::string>& files) {
    std::vector<Site> sites{finding.site, finding.entry};
    for (const TraceStep& step : finding.trace)
      if (step.narrow) sites.push_back(step.site);
    for (const Site& site : sites) {
      addEarlierPath(site.file, files);
      impact_.addLine(full(site.file), site.line);
    }
    files.insert(revisions_.changed.begin(), revisions_.changed.end());
  }

  /// Fills `comparison.before` from what the change can affect in these files.
  llvm::Expected<Report> analyzeEarlier(const std::set<std::string>& files,
                                        Comparison& comparison) {
    const SourceTree::Use use(revisions_.trees.before);
    Impact::Parts parts = impact_.parts(Side::Before);
    std::erase_if(parts, [&](const auto& part) { return !files.contains(part.first); });
    if (parts.empty()) return Report{.root = project_.root};
    ProjectOptions options = restrictedTo(parts);
    options.select = [&](std::vector<std::string>& found) {
      std::erase_if(found, [&](const std::string& file) { return !parts.contains(file); });
    };
    // Its findings may lie outside the run's paths, or have been under the level.
    if (options.paths.empty()) options.paths = {"."};
    llvm::append_range(options.paths, llvm::make_first_range(parts));
    options.level = Level::Low;
    options.shard.reset();
    options.listUnusedSuppressions = false;
    auto report = analyzeProject(options);
    if (report) comparison.before = rememberFindings(*report);
    return report;
  }

  llvm::Error compare(Report& report, Comparison& comparison) {
    std::set<std::string> files = earlierUnits(report);
    auto old = analyzeEarlier(files, comparison);
    if (!old) return old.takeError();
    const Recognition first = recognizeFindings(report, comparison.before, &comparison.touched);
    for (const auto [finding, isKnown] : llvm::zip(report.findings, first.isKnown))
      if (!isKnown) addOtherPlaces(finding, files);
    if (llvm::is_contained(first.isKnown, false)) old = analyzeEarlier(files, comparison);
    if (!old) return old.takeError();

    std::map<std::string, std::set<std::string>> gaps;
    for (const FileStatus& file : old->files) {
      if (file.status() == Coverage::Failed)
        report.remarks.push_back("the earlier " + file.path +
                                 " was not analyzed, so its findings count as new");
      for (const Gap& gap : file.gaps) gaps[full(file.path)].insert(identityOf(gap));
    }
    for (const FileStatus& file : report.files) {
      const std::optional<std::string> earlier = impact_.earlierPathOf(full(file.path));
      const auto isNew = [&](const Gap& gap) {
        return !earlier || !gaps[*earlier].contains(identityOf(gap));
      };
      if (revisions_.changed.contains(full(file.path)) && llvm::any_of(file.gaps, isNew))
        comparison.lessCovered.insert(file.path);
    }
    return llvm::Error::success();
  }

  void addRemarks(Report& report, const std::string& revision) const {
    for (const std::string& path : revisions_.submodules)
      report.remarks.push_back("changes inside the submodule " + relativePath(path, project_.root) +
                               " are not compared");
    if (!report.files.empty()) return;
    report.remarks.push_back(revisions_.changed.empty()
                                 ? "nothing differs from " + revision + ", so nothing was compared"
                                 : "no kernel source is affected by the changes since " + revision);
  }

  const ProjectOptions& project_;
  const DiffOptions& options_;
  Revisions revisions_;
  Scans scans_;
  Impact impact_;
  Hunks hunks_;
};

std::set<std::string> settingsOf(const ProjectOptions& project) {
  std::set<std::string> files;
  const auto add = [&](const std::string& path) {
    files.insert(realPath(absolutePath(path, project.root)));
  };
  if (project.configuration) add(*project.configuration);
  if (project.buildFolder) {
    add(*project.buildFolder);
    add(*project.buildFolder + "/compile_commands.json");
  }
  return files;
}

llvm::Expected<Report> judge(const Repository& repository, const ProjectOptions& project,
                             const DiffOptions& options, Comparison& comparison) {
  auto revisions = readRevisions(repository, options.change, settingsOf(project));
  if (!revisions) return revisions.takeError();
  return Judge(project, options, repository.top(), std::move(*revisions)).run(comparison);
}

/// A merge commit is blamed only for findings that neither parent had.
llvm::Error dropMergedFindings(const Repository& repository, const ProjectOptions& project,
                               Report& report) {
  Comparison other{kMergeHead};
  auto theirs = judge(repository, project,
                      {{kMergeHead, Change::End::Index, "HEAD", /*startsAtBase=*/true}}, other);
  if (!theirs) return theirs.takeError();
  const Recognition recognition = recognizeFindings(*theirs, other.before, &other.touched);
  std::set<Site> fresh;
  for (const auto [finding, isKnown] : llvm::zip(theirs->findings, recognition.isKnown))
    if (!isKnown) fresh.insert(finding.site);
  if (const size_t count = std::erase_if(
          report.findings, [&](const Finding& finding) { return !fresh.contains(finding.site); }))
    report.remarks.push_back("not shown: " + counted(count, "finding") +
                             " of the branch that is being merged");
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Report> analyzeChange(ProjectOptions project, const DiffOptions& options,
                                     Comparison& comparison) {
  // An unset variable in a CI script must not turn the gate into something else.
  if (options.change.base.empty() || options.change.tip.empty())
    return llvm::createStringError("--diff needs a revision");
  comparison.revision = options.change.base;
  auto repository = Repository::open(project.root, "--diff");
  if (!repository) return repository.takeError();
  const ScratchCache cache(project);
  auto report = judge(*repository, project, options, comparison);
  if (!report || report->findings.empty() || options.change.end != Change::End::Index ||
      llvm::errorToBool(repository->commitOf(kMergeHead).takeError()))
    return report;
  if (auto error = dropMergedFindings(*repository, project, *report)) return error;
  return report;
}

}  // namespace widthlint
