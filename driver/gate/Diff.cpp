#include "driver/gate/Diff.h"

#include "checks/config/Words.h"
#include "driver/gate/Affected.h"
#include "driver/gate/Callees.h"
#include "driver/gate/OldTree.h"
#include "driver/report/Paths.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {
namespace {

/// Paths start from the repository's top.
struct Change {
  std::vector<ChangedFile> changes;
  std::vector<std::string> files;  ///< All that exist now.
  std::set<std::string> changed;
};

llvm::Expected<Change> readChange(const Repository& repository, const DiffOptions& options) {
  auto commit = repository.branchPoint(options.revision);
  if (!commit) return commit.takeError();
  Change change;
  if (auto error = repository.changesSince(*commit).moveInto(change.changes)) return error;
  if (auto error = repository.trackedFiles().moveInto(change.files)) return error;
  auto untracked = repository.untrackedFiles();
  if (!untracked) return untracked.takeError();
  for (const std::string& file : *untracked) {
    change.files.push_back(file);
    if (options.includeUntracked && isSourceName(file)) change.changes.push_back({file});
  }
  for (const ChangedFile& file : change.changes) change.changed.insert(file.path);
  return change;
}

/// Analyzes the project's files that the change can affect, and names them in `selected`.
llvm::Expected<Report> analyzeAffected(const std::string& top, const Change& change,
                                       ProjectOptions project, std::set<std::string>& selected) {
  std::set<std::string> affected = affectedFiles(top, change.files, change.changed);
  std::set<std::string> leftOut;
  std::set<std::string> callers;
  for (const std::string& file : affected) callers.insert(absolutePath(file, top));
  project.select = [&](std::vector<std::string>& files) {
    const std::set<std::string> callees = filesCalledBy(callers, files);
    // What is not a file stays, so that a misspelled path fails as it does without --diff.
    std::erase_if(files, [&](const std::string& file) {
      const std::string path = relativePath(file, top);
      const bool stays = affected.contains(path) || callees.contains(file) ||
                         !llvm::sys::fs::is_regular_file(file);
      (stays ? selected : leftOut).insert(path);
      return !stays;
    });
  };
  LinkedNames names;
  project.observeBoundaries = [&](const std::string& file, const Boundaries& boundaries) {
    const std::string unit = relativePath(absolutePath(file, project.root), top);
    for (const Signature& function : boundaries.linked)
      names[unqualified(function.name).str()].insert(unit);
  };
  auto report = analyzeProject(project);
  if (!report || project.shard) return report;

  const size_t count = affected.size();
  for (const std::string& file : linkedFiles(top, change.files, names))
    if (leftOut.contains(file)) affected.insert(file);
  if (affected.size() == count) return report;
  return analyzeProject(project);
}

/// Fills `comparison.before` from `files` as they were, and from the sources that the change
/// removed, whose code may have moved.
llvm::Error analyzeOldTree(const Repository& repository, const Change& change,
                           std::set<std::string> files, const ProjectOptions& project,
                           Comparison& comparison, std::vector<std::string>& remarks) {
  for (const std::string& file : change.changed)
    if (isSourceName(file) && !llvm::sys::fs::exists(absolutePath(file, repository.top())))
      files.insert(file);

  auto tree = OldTree::create(repository, change.files, change.changes, project.cacheFolder);
  if (!tree) return tree.takeError();
  auto options = (*tree)->redirect(project, files);
  if (!options) return options.takeError();
  if (options->paths.empty()) return llvm::Error::success();
  // The other files stay in the run as callers, whose guards count as they do for the new code.
  const std::set<std::string> wanted(options->paths.begin(), options->paths.end());
  for (const std::string& path :
       project.paths.empty() ? std::vector<std::string>{"."} : project.paths)
    if (const std::string old = (*tree)->redirectPath(path, project.root);
        llvm::sys::fs::exists(old))
      options->paths.push_back(old);
  options->select = [&](std::vector<std::string>& found) {
    std::erase_if(found, [&](const std::string& file) { return !wanted.contains(file); });
  };
  options->shard.reset();
  options->listUnusedSuppressions = false;
  auto old = analyzeProject(*options);
  if (!old) return old.takeError();

  comparison.before = rememberFindings(*old);
  for (KnownFinding& entry : comparison.before) {
    // Files outside the repository are the same for both trees, but not by the same relative path.
    const std::string full = absolutePath(entry.file, old->root);
    if (!isInside(full, (*tree)->top())) entry.file = relativePath(full, project.root);
  }
  for (const FileStatus& file : old->files)
    if (file.status() == Coverage::Failed)
      remarks.push_back("the earlier " + file.path +
                        " was not analyzed, so its findings count as new");
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Report> analyzeChange(const ProjectOptions& project, const DiffOptions& options,
                                     Comparison& comparison) {
  // An unset variable in a CI script must not turn the gate into something else.
  if (options.revision.empty()) return llvm::createStringError("--diff needs a revision");
  comparison.revision = options.revision;
  auto repository = Repository::open(project.root);
  if (!repository) return repository.takeError();
  auto change = readChange(*repository, options);
  if (!change) return change.takeError();
  const std::string& top = repository->top();

  std::set<std::string> selected;
  auto report = analyzeAffected(top, *change, project, selected);
  if (!report) return report;

  for (const ChangedFile& file : change->changes) {
    const std::string path = relativePath(absolutePath(file.path, top), project.root);
    comparison.changed.insert(path);
    if (file.before == ChangedFile::Kind::Submodule)
      report->remarks.push_back("changes inside the submodule " + path + " are not compared");
  }
  if (selected.empty())
    report->remarks.push_back("no kernel source is affected by the changes since " +
                              options.revision);
  if (!report->findings.empty())
    if (auto error =
            analyzeOldTree(*repository, *change, selected, project, comparison, report->remarks))
      return llvm::createStringError("cannot analyze the code as it was at " + options.revision +
                                     ": " + toString(std::move(error)));
  return report;
}

}  // namespace widthlint
