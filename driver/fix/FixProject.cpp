#include "driver/fix/FixProject.h"

#include "checks/config/UnsavedFiles.h"
#include "checks/model/Wording.h"
#include "checks/rules/AbiMismatch.h"
#include "driver/fix/Affected.h"
#include "driver/fix/Formatter.h"
#include "driver/gate/ScratchCache.h"
#include "driver/project/Discovery.h"
#include "driver/report/CoverageLoss.h"
#include "driver/report/LineDiff.h"
#include "driver/report/Paths.h"

namespace widthlint {
namespace {

/// Each round follows a truncation one call or one struct further, so real code needs a handful.
constexpr int kMostRounds = 32;

struct Proposal {
  std::string identity;
  std::vector<Edit> edits;
  std::string function;
};

std::string functionOf(const Finding& finding) {
  return finding.site.file + ": '" + finding.function + "'";
}

/// Unchanged by edits elsewhere in the file.
std::string identityOf(const Finding& finding) { return finding.site.file + finding.fingerprint; }

std::vector<Edit> editsOf(llvm::ArrayRef<Proposal> proposals) {
  std::vector<Edit> edits;
  for (const Proposal& proposal : proposals) llvm::append_range(edits, proposal.edits);
  return edits;
}

std::vector<SourceFile> sourcesAt(const std::string& root, const std::vector<std::string>& paths) {
  const Configuration everything;
  const auto always = [&](llvm::StringRef) -> llvm::Expected<const Configuration&> {
    return everything;
  };
  return llvm::cantFail(discoverSources(root, paths, always));
}

/// The edited files, and those of their projects that include one, whether named or not.
std::vector<std::string> reachOf(const std::set<std::string>& edited, const std::string& root) {
  std::map<std::string, std::set<std::string>> byProject;
  for (const SourceFile& source : sourcesAt(root, {edited.begin(), edited.end()}))
    byProject[source.projectTop].insert(relativePath(source.path, source.projectTop));
  std::vector<std::string> reach;
  for (const auto& [top, changed] : byProject) {
    std::vector<std::string> files;
    for (const SourceFile& source : sourcesAt(root, {top}))
      files.push_back(relativePath(source.path, top));
    for (const std::string& file : affectedFiles(top, files, changed))
      reach.push_back(absolutePath(file, top));
  }
  return reach;
}

/// How far a file is from compiling and running.
struct Health {
  Coverage status = Coverage::Complete;
  unsigned errors = 0;
  unsigned mismatches = 0;

  bool isWorseThan(const Health& other) const {
    return lossOf(status) > lossOf(other.status) || errors > other.errors ||
           mismatches > other.mismatches;
  }
};

std::map<std::string, Health> healthOf(const Report& report) {
  std::map<std::string, Health> health;
  for (const FileStatus& file : report.files)
    health[file.path] = {file.status(), file.compilerErrors};
  for (const ReportedFinding& finding : report.findings)
    health[finding.unit].mismatches += finding.check == kAbiMismatch;
  return health;
}

/// The cheapest breaking call of each function that has one, by file and name.
std::map<std::string, BreakingSize> limitsOf(const Report& report) {
  std::map<std::string, BreakingSize> limits;
  for (const Finding& finding : report.findings) {
    if (!finding.breaksAt) continue;
    BreakingSize& least = limits.try_emplace(functionOf(finding), *finding.breaksAt).first->second;
    if (finding.breaksAt->bytes < least.bytes) least = *finding.breaksAt;
  }
  return limits;
}

std::vector<std::string> describeGains(const Report& before, const Report& after) {
  std::vector<std::string> gains;
  const std::map<std::string, BreakingSize> now = limitsOf(after);
  for (const auto& [function, limit] : limitsOf(before)) {
    const std::string old = describeBreakingSize(limit);
    const auto rest = now.find(function);
    if (rest == now.end())
      gains.push_back(function + " failed " + old + ", and now has no finding with a failing size");
    else if (const std::string next = describeBreakingSize(rest->second); next != old)
      gains.push_back(function + " failed " + old + ", and now fails " + next);
  }
  return gains;
}

class Fixer {
 public:
  Fixer(const ProjectOptions& project, const FixOptions& options)
      : project_(project), options_(options) {}

  llvm::Expected<FixResult> run() && {
    if (auto error = analyze()) return error;
    FixResult result{.before = report_};
    findWritable();
    for (int round = 0;; ++round) {
      std::vector<Proposal> proposals = propose();
      if (proposals.empty()) break;
      if (round == kMostRounds)
        return llvm::createStringError("nothing was fixed: the repairs in " +
                                       proposals.front().edits.front().file + " do not settle");
      if (auto error = apply(std::move(proposals))) return error;
    }
    result.remarks = describeGains(result.before, report_);
    llvm::append_range(result.remarks, describeRest());
    result.draft = std::move(draft_);
    result.after = std::move(report_);
    return result;
  }

 private:
  llvm::Error analyze() {
    const UnsavedFiles unsaved(draft_.changes());
    if (auto error = analyzeProject(project_).moveInto(report_)) return error;
    wanted_ = report_;
    return options_.filter(wanted_);
  }

  /// A header may lie outside the checkout, and a link in it may lead there.
  void findWritable() {
    for (const SourceFile& source : sourcesAt(project_.root, project_.paths))
      tops_.insert(realPath(source.projectTop));
    for (const std::string& path : project_.paths)
      named_.insert(realPath(absolutePath(path, project_.root)));
  }

  bool isWritable(const std::string& file) const {
    return named_.contains(file) ||
           llvm::any_of(tops_, [&](const std::string& top) { return isInside(file, top); });
  }

  /// With real paths. Empty if the finding is to be left.
  std::vector<Edit> editsFor(const Finding& finding) {
    const std::string identity = identityOf(finding);
    if (rejected_.contains(identity)) return {};
    std::vector<Edit> edits;
    if (options_.insertsGuards)
      edits = finding.guard;
    else if (finding.fix && (!finding.fix->unsafeBecause || options_.allowsUnsafe))
      edits = finding.fix->edits;
    for (Edit& edit : edits) {
      edit.file = realPath(absolutePath(edit.file, project_.root));
      if (isWritable(edit.file)) continue;
      rejected_[identity] = "it would edit " + edit.file + ", which is outside the checkout";
      return {};
    }
    return edits;
  }

  /// The health of just these files, whether or not the user named them.
  llvm::Expected<std::map<std::string, Health>> examine(const Draft& draft,
                                                        std::vector<std::string> files) const {
    const UnsavedFiles unsaved(draft.changes());
    ProjectOptions some = project_;
    some.paths = std::move(files);
    some.select = nullptr;
    some.shard.reset();
    some.isSurvey = false;
    some.skipsLink = true;
    llvm::Expected<Report> report = analyzeProject(some);
    if (!report) return report.takeError();
    return healthOf(*report);
  }

  /// Fixes that can be made together. One waits a round if it collides with an earlier one, or if
  /// another widens a variable of its chain, which may make a cast needless.
  std::vector<Proposal> propose() {
    std::vector<std::pair<const Finding*, Proposal>> all;
    std::set<Site> widened;
    for (const Finding& finding : wanted_.findings) {
      Proposal proposal{identityOf(finding), editsFor(finding), functionOf(finding)};
      if (proposal.edits.empty() || guarded_.contains(proposal.identity) || !applies(proposal))
        continue;
      for (const TraceStep& step : finding.trace)
        if (step.narrow && !options_.insertsGuards) widened.insert(step.site);
      all.emplace_back(&finding, std::move(proposal));
    }
    const auto waits = [&](const auto& entry) {
      return llvm::any_of(entry.first->trace, [&](const TraceStep& step) {
        return !step.narrow && widened.contains(step.site);
      });
    };
    if (!llvm::all_of(all, waits)) std::erase_if(all, waits);

    std::vector<Proposal> proposals;
    std::map<std::string, std::vector<Edit>> taken;
    for (Proposal& proposal : llvm::make_second_range(all)) {
      if (llvm::any_of(proposal.edits,
                       [&](const Edit& edit) { return collides(edit, taken[edit.file]); }))
        continue;
      for (const Edit& edit : proposal.edits) taken[edit.file].push_back(edit);
      proposals.push_back(std::move(proposal));
    }
    if (options_.insertsGuards)
      for (const Proposal& proposal : proposals) guarded_.insert(proposal.identity);
    return proposals;
  }

  /// Checks that go to one place may stand in any order.
  bool collides(const Edit& edit, llvm::ArrayRef<Edit> others) const {
    return !options_.insertsGuards && llvm::any_of(others, std::bind_front(collide, edit));
  }

  bool applies(const Proposal& proposal) {
    return llvm::all_of(proposal.edits, [&](const Edit& edit) {
      return draft_.open(edit.file) && edit.offset + edit.length <= draft_.text(edit.file).size() &&
             !collides(edit, proposal.edits);
    });
  }

  /// Formatted at once, so that the text which was checked is the text which is saved.
  Draft draftWith(llvm::ArrayRef<Proposal> proposals) const {
    Draft draft = draft_.with(editsOf(proposals));
    for (const auto& [path, text] : draft.changes())
      if (text != draft_.text(path))
        draft.replace(path, formatChangedLines(path, draft.original(path), text));
    return draft;
  }

  llvm::Error apply(std::vector<Proposal> proposals) {
    std::set<std::string> edited;
    for (const Edit& edit : editsOf(proposals)) edited.insert(edit.file);
    const std::vector<std::string> affected = reachOf(edited, project_.root);
    auto before = examine(draft_, affected);
    if (!before) return before.takeError();
    for (;;) {
      auto after = examine(draftWith(proposals), affected);
      if (!after) return after.takeError();
      const auto broken = llvm::find_if(
          *after, [&](const auto& file) { return file.second.isWorseThan((*before)[file.first]); });
      if (broken == after->end() || proposals.empty()) break;
      if (auto error = rejectCulprit(proposals, broken->first, (*before)[broken->first]))
        return error;
    }
    draft_ = draftWith(proposals);
    if (options_.insertsGuards)
      for (const Proposal& proposal : proposals) guardedFunctions_.insert(proposal.function);
    return analyze();
  }

  /// Bisects for the first proposal with which `file` breaks.
  llvm::Error rejectCulprit(std::vector<Proposal>& proposals, const std::string& file,
                            const Health& before) {
    size_t good = 0;
    for (size_t bad = proposals.size(); bad - good > 1;) {
      const size_t middle = (good + bad) / 2;
      auto health = examine(draftWith(llvm::ArrayRef(proposals).take_front(middle)), {file});
      if (!health) return health.takeError();
      ((*health)[file].isWorseThan(before) ? bad : good) = middle;
    }
    rejected_[proposals[good].identity] = "it would break " + file;
    proposals.erase(proposals.begin() + static_cast<ptrdiff_t>(good));
    return llvm::Error::success();
  }

  std::vector<std::string> describeRest() const {
    std::vector<std::string> remarks;
    size_t unsafe = 0;
    size_t unguarded = 0;
    for (const Finding& finding : wanted_.findings) {
      if (const auto entry = rejected_.find(identityOf(finding)); entry != rejected_.end())
        remarks.push_back("the fix for " + finding.site.file + ":" +
                          std::to_string(finding.site.line) + " was not made: " + entry->second);
      else if (options_.insertsGuards && !finding.witness &&
               guardedFunctions_.contains(functionOf(finding)))
        remarks.push_back("a check was inserted for '" + finding.function +
                          "'; with it, the finding at " + finding.site.file + ":" +
                          std::to_string(finding.site.line) +
                          " has no failing input, but is undecided");
      else if (options_.insertsGuards)
        ++unguarded;
      else
        unsafe += finding.fix && finding.fix->unsafeBecause && !options_.allowsUnsafe;
    }
    if (unsafe != 0) remarks.push_back("--unsafe-fixes would repair " + counted(unsafe, "finding"));
    if (unguarded != 0)
      remarks.push_back(std::string(guardedFunctions_.empty() ? "no" : "no further") +
                        " check on the host was found that rules out " +
                        counted(unguarded, "finding"));
    return remarks;
  }

  const ProjectOptions& project_;
  const FixOptions& options_;
  Draft draft_;
  Report report_;
  Report wanted_;                                ///< The same after the filter.
  std::map<std::string, std::string> rejected_;  ///< With the reasons.
  std::set<std::string> guarded_;
  std::set<std::string> guardedFunctions_;
  std::set<std::string> tops_;
  std::set<std::string> named_;
};

}  // namespace

llvm::Expected<FixResult> fixProject(ProjectOptions project, const FixOptions& options) {
  const ScratchCache cache(project);
  return Fixer(project, options).run();
}

std::string patchOf(const Draft& draft, const std::string& root) {
  std::string patch;
  for (const auto& [path, text] : draft.changes())
    patch += LineDiff(draft.original(path), text).patch(relativePath(path, root));
  return patch;
}

}  // namespace widthlint
