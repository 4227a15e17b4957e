#include "driver/cli/ChangeOptions.h"

#include "checks/config/Lines.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/gate/Hook.h"
#include "driver/gate/baseline/Baseline.h"
#include "driver/report/Paths.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {
namespace {

namespace cl = llvm::cl;

/// "BASE", or "BASE...TIP" as `git diff` takes it.
Change changeOf(llvm::StringRef revisions) {
  if (!revisions.contains("...")) return {revisions.str()};
  const auto [base, tip] = revisions.split("...");
  return {base.str(), Change::End::Commit, tip.str()};
}

/// Takes the files out of the run's paths. The folders stay, and limit the run.
std::set<std::string> takeFiles(ProjectOptions& project) {
  std::set<std::string> files;
  std::erase_if(project.paths, [&](const std::string& path) {
    const std::string full = absolutePath(path, project.root);
    if (isSourceFolder(full) || !llvm::sys::fs::exists(full)) return false;
    files.insert(full);
    return true;
  });
  return files;
}

void selectOnly(std::set<std::string> files, ProjectOptions& project) {
  for (const std::string& file : std::set(files)) files.insert(realPath(file));
  project.select = [files = std::move(files)](std::vector<std::string>& found) {
    std::erase_if(found, [&](const std::string& file) { return !files.contains(file); });
  };
}

}  // namespace

ChangeOptions::ChangeOptions(cl::SubCommand& command)
    : diff_("diff", cl::sub(command), cl::value_desc("revision"),
            cl::desc(
                "Report only what the changes since this git revision, or BASE...TIP, make worse")),
      preCommit_("pre-commit", cl::sub(command),
                 cl::desc("For a hook: judge what is staged or pushed, or else all files")),
      filesFrom_("files-from", cl::sub(command), cl::value_desc("file"),
                 cl::desc("Report only on the files that this one lists, one on each line")) {}

llvm::Expected<std::optional<DiffOptions>> ChangeOptions::apply(ProjectOptions& project,
                                                                ReportOptions& report) const {
  if (filesFrom_.getNumOccurrences()) {
    const auto list = llvm::MemoryBuffer::getFileOrSTDIN(filesFrom_);
    if (!list) return llvm::createFileError(filesFrom_, list.getError());
    std::set<std::string> files;
    for (const std::string_view line : splitLines((*list)->getBuffer()))
      files.insert(withRealFolder(absolutePath(line, project.root)));
    selectOnly(std::move(files), project);
  }
  std::optional<Change> change;
  if (diff_.getNumOccurrences()) change = changeOf(diff_);
  if (preCommit_) {
    auto repository = Repository::open(project.root, "--pre-commit");
    if (!repository) return repository.takeError();
    std::set<std::string> listed = takeFiles(project);
    if (change && change->end == Change::End::WorkingTree) change->end = Change::End::Index;
    if (!change)
      if (auto error = changeOfHook(*repository, listed).moveInto(change)) return error;
    if (!change && !listed.empty()) selectOnly(std::move(listed), project);
    if (const std::string usual = repository->top() + "/" + kUsualBaseline.str();
        llvm::sys::fs::exists(usual))
      report.assumeBaseline(relativePath(usual, project.root));
  }
  return change ? std::optional(DiffOptions{*change}) : std::nullopt;
}

}  // namespace widthlint
