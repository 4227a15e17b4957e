#include "driver/project/AnalyzeProject.h"

#include "checks/config/FileKinds.h"
#include "checks/config/UnsavedFiles.h"
#include "checks/engine/Findings.h"
#include "driver/project/Configurations.h"
#include "driver/project/CrossFile.h"
#include "driver/project/LinkBatch.h"
#include "driver/project/LinkedProject.h"
#include "driver/project/PrivateBindings.h"
#include "driver/project/Suppressor.h"
#include "driver/project/Survey.h"
#include "driver/project/UnmatchedBounds.h"
#include "driver/project/Unused.h"
#include "driver/report/Merge.h"
#include "driver/report/Paths.h"
#include "driver/report/Sources.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace widthlint {
namespace {

/// Only these have their faults in memory at once. A file's result does not depend on its batch.
constexpr size_t kFilesPerLink = 64;
/// Faults take several hundred times their packed size.
constexpr size_t kMostPackedBytesPerLink = 512 << 10;

class Run {
 public:
  explicit Run(const ProjectOptions& options) : options_(options) {}

  llvm::Expected<Report> run() {
    if (auto error = configurations_.open(options_)) return error;
    const auto configurations = [&](llvm::StringRef path) { return configurationOf(path); };
    auto all = discoverSources(options_.root, options_.paths, configurations);
    if (!all) return all.takeError();
    named_ = select(*all);
    const std::vector<const SourceFile*> own = shareOf(named_);

    Analyses analyses(options_, configurations);
    LinkedProject project(options_, {*all, named_}, configurations, analyses);
    if (auto error = analyses.analyze(own, /*areContext=*/false, [&] { project.prepare(); }))
      return error;
    std::vector<const Fragment*> fragments;
    fragments.reserve(own.size());
    for (const SourceFile* source : own) fragments.push_back(project.fragmentOf(*source));
    for (llvm::ArrayRef<const Fragment*> rest = fragments; !rest.empty();) {
      size_t bytes = 0;
      const auto batch = rest.take_front(kFilesPerLink).take_while([&](const Fragment* fragment) {
        return std::exchange(bytes, bytes + analyses.find(fragment->path)->packedFaults.size()) <
               kMostPackedBytesPerLink;
      });
      rest = rest.drop_front(batch.size());
      if (auto error = addParts(batch, project, analyses)) return error;
    }
    std::ranges::move(contextParts_, std::back_inserter(parts_));
    analyses.shrinkCache();
    if (options_.isSurvey) survey(own, fragments, project);

    Suppressor suppressor(options_.root, options_.listUnusedSuppressions);
    for (Report& part : parts_)
      if (auto error = filter(part, suppressor)) return error;
    for (Report& context : llvm::drop_begin(parts_, own.size())) context.files.clear();
    if (!options_.shard) addCrossFileFindings(parts_, suppressor);
    Report report = mergeReports(std::move(parts_), options_.shard);
    report.root = options_.root;
    if (all->empty())
      report.remarks.emplace_back("no source files found, besides ignored and excluded ones");
    remarkOnBounds(report);
    for (const std::string& place : analyses.untrustedPlaces())
      report.remarks.push_back(place +
                               " is outside the checkout and was not read; --trust allows it");
    recordSources(report);
    return report;
  }

 private:
  void remarkOnBounds(Report& report) {
    std::map<std::optional<std::string>, std::vector<const SourceFile*>> byConfiguration;
    for (const SourceFile& source : named_)
      byConfiguration[llvm::cantFail(configurationOf(source.path)).path].push_back(&source);
    for (const auto& [path, sources] : byConfiguration) {
      const SourceFile& first = *sources.front();
      const auto paths = llvm::map_to_vector(sources, [](const auto* each) { return each->path; });
      for (const std::string& remark :
           unmatchedBounds(llvm::cantFail(configurationOf(first.path)), paths, first.projectTop))
        report.remarks.push_back(path ? relativePath(*path, options_.root) + ": " + remark
                                      : remark);
    }
  }

  llvm::Expected<const Configuration&> configurationOf(llvm::StringRef path) {
    return configurations_(path);
  }

  bool isShown(const Finding& finding, Level least) const {
    return finding.level >= least || (options_.alsoReports && options_.alsoReports(finding));
  }

  std::vector<SourceFile> select(std::vector<SourceFile> sources) const {
    if (!options_.select) return sources;
    std::vector<std::string> paths;
    std::ranges::transform(sources, std::back_inserter(paths), &SourceFile::path);
    options_.select(paths);
    const std::set<std::string> kept(paths.begin(), paths.end());
    std::erase_if(sources, [&](const SourceFile& source) { return !kept.contains(source.path); });
    return sources;
  }

  std::vector<const SourceFile*> shareOf(const std::vector<SourceFile>& sources) const {
    const Shard shard = options_.shard.value_or(Shard());
    std::vector<const SourceFile*> share;
    for (size_t index = shard.index - 1; index < sources.size(); index += shard.count)
      share.push_back(&sources[index]);
    return share;
  }

  llvm::Error addParts(llvm::ArrayRef<const Fragment*> batch, LinkedProject& project,
                       Analyses& analyses) {
    GradedFiles files;
    if (options_.skipsLink)
      for (const Fragment* fragment : batch) files.emplace_back(fragment, GradedFile());
    else
      files = linkBatch(batch, project, analyses, options_.jobs);
    for (auto& [fragment, graded] : files) {
      auto configuration = configurationOf(fragment->path);
      if (!configuration) return configuration.takeError();
      addPart(*analyses.find(fragment->path, !fragment->isNamed), std::move(graded),
              configuration->settings, project);
    }
    return llvm::Error::success();
  }

  /// Of a file that is only context, just what lies in the run's files counts.
  void addPart(const FileResult& result, GradedFile graded, const Settings& settings,
               LinkedProject& project) {
    const Fragment& fragment = result.fragment;
    const auto isLeftOut = [&](const std::string& file) {
      return !fragment.isNamed && !std::ranges::binary_search(named_, file, {}, &SourceFile::path);
    };
    Report& part = fragment.isNamed
                       ? parts_.emplace_back(result.report)
                       : contextParts_.emplace_back(Report{.files = {{fragment.path}}});
    UnitReport unit{std::move(part.files.front()), {part.findings.begin(), part.findings.end()}};
    for (Gap& gap : graded.gaps) realPaths_.resolve(gap.file);
    addFindings(unit, graded, settings);
    part.files.front() = std::move(unit.file);
    part.findings.clear();
    if (fragment.isNamed)
      for (Gap& gap : project.unexpandedKernelsOf(fragment)) {
        part.files.front().addGap(std::move(gap));
        ++part.files.front().kernelsSeen;
      }
    for (const auto& [written, safety] : graded.accesses) {
      Site site = written;
      realPaths_.resolve(site.file);
      if (!isLeftOut(site.file)) addAccess(part.accessPlaces, site, safety);
    }
    for (Finding& finding : unit.findings) {
      forEachPath(finding, [&](std::string& file) { realPaths_.resolve(file); });
      // It only has to be known to the suppressions.
      if (!isShown(finding, options_.level.value_or(settings.level))) finding.chain.reset();
      if (finding.fix) project.resolveSharedNames(*finding.fix);
      if (!isLeftOut(finding.site.file))
        part.findings.push_back({std::move(finding), fragment.path});
    }
    if (options_.isSurvey && fragment.isNamed) setSafeProgramAside(part, fragment);
  }

  void survey(std::span<const SourceFile* const> sources,
              std::span<const Fragment* const> fragments, Project& project) {
    UnusedCode unused;
    PrivateBindings bindings(project);
    for (const auto [part, source, fragment] : llvm::zip(parts_, sources, fragments)) {
      setHostCodeAside(part, source->projectTop);
      unused.add(part, *fragment, source->projectTop);
      bindings.add(part, *fragment, source->projectTop);
    }
    unused.setFindingsAside();
    bindings.setFindingsAside();
    // The users of a library of headers are in other projects.
    const bool hasKernels = llvm::any_of(named_, [](const SourceFile& source) {
      return isCudaFile(source.path) && isUnitFile(source.path);
    });
    for (const auto [part, source, fragment] : llvm::zip(parts_, sources, fragments))
      if (hasKernels && !isOfferedToOthers(part, source->projectTop))
        setUncalledHelpersAside(part, *fragment);
  }

  /// Leaves what the user wants to see of one file's report, with paths relative to the root.
  llvm::Error filter(Report& part, Suppressor& suppressor) {
    auto own = configurationOf(part.files.front().path);
    if (!own) return own.takeError();
    for (ReportedFinding& finding : std::exchange(part.findings, {})) {
      auto home = configurationOf(finding.site.file);
      if (!home) return home.takeError();
      if (own->isExcluded(finding.site.file) || home->isExcluded(finding.site.file)) continue;
      makeRelative(finding, options_.root);
      finding.unit = relativePath(finding.unit, options_.root);
      part.findings.push_back(std::move(finding));
    }
    std::map<std::string, std::optional<std::string>> shownPaths;  // None for an excluded file.
    for (const auto& [absolute, safety] : std::exchange(part.accessPlaces, {})) {
      const auto [shown, isNew] = shownPaths.try_emplace(absolute.file);
      if (isNew && !own->isExcluded(absolute.file))
        shown->second = relativePath(absolute.file, options_.root);
      if (!shown->second) continue;
      Site site = absolute;
      site.file = *shown->second;
      addAccess(part.accessPlaces, site, safety);
    }
    makeRelative(part.files.front(), options_.root);
    for (auto& [unit, boundaries] : std::exchange(part.boundaries, {})) {
      std::erase_if(boundaries.linked,
                    [&](const Signature& function) { return own->isExcluded(function.site.file); });
      forEachSite(boundaries,
                  [&](Site& site) { site.file = relativePath(site.file, options_.root); });
      part.boundaries[relativePath(unit, options_.root)] = std::move(boundaries);
    }
    suppressor.apply(part);
    const Level least = options_.level.value_or(own->settings.level);
    recordSetAside(part, least);
    std::erase_if(part.findings, [&](const Finding& finding) { return !isShown(finding, least); });
    return llvm::Error::success();
  }

  const ProjectOptions& options_;
  Configurations configurations_;
  RealPaths realPaths_;
  std::vector<SourceFile> named_;
  std::vector<Report> parts_;  ///< The run's own files, and then those of its context.
  std::vector<Report> contextParts_;
};

}  // namespace

bool ProjectOptions::namesFiles() const {
  return !llvm::all_of(
      paths, [&](const std::string& path) { return isSourceFolder(absolutePath(path, root)); });
}

llvm::Expected<Report> analyzeProject(const ProjectOptions& options) { return Run(options).run(); }

}  // namespace widthlint
