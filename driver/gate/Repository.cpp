#include "driver/gate/Repository.h"

#include <array>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace widthlint {
namespace {

/// A temporary file that stands for one of a child process's standard streams.
struct Stream {
  llvm::SmallString<128> path;
  llvm::FileRemover remover;

  std::error_code create(llvm::StringRef content) {
    int descriptor = -1;
    if (auto error = llvm::sys::fs::createTemporaryFile("widthlint", "git", descriptor, path))
      return error;
    remover.setFile(path);
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    out << content;
    out.close();
    const std::error_code error = out.error();
    out.clear_error();
    return error;
  }

  llvm::Expected<std::string> read() const {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    if (!buffer) return llvm::createFileError(path, buffer.getError());
    return (*buffer)->getBuffer().str();
  }
};

ChangedFile::Kind kindOf(llvm::StringRef mode) {
  if (mode == "000000") return ChangedFile::Kind::Absent;
  if (mode == "120000") return ChangedFile::Kind::SymbolicLink;
  return mode == "160000" ? ChangedFile::Kind::Submodule : ChangedFile::Kind::File;
}

}  // namespace

llvm::Expected<Repository> Repository::open(const std::string& folder) {
  auto top = Repository(folder).git({"rev-parse", "--show-toplevel"});
  if (!top)
    return llvm::createStringError("--diff needs a git working tree: " + toString(top.takeError()));
  return Repository(llvm::StringRef(*top).rtrim('\n').str());
}

llvm::Expected<std::string> Repository::branchPoint(const std::string& revision) const {
  const auto commit = ask({"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
  if (!commit && revision == "HEAD" && ask({"symbolic-ref", "HEAD"}))
    if (auto emptyTree = ask({"hash-object", "-t", "tree", "--stdin"})) return *emptyTree;
  if (!commit)
    return missingHistory("git does not know the revision '" + revision + "'",
                          "check its spelling, or get it with `git fetch`");
  if (auto base = ask({"merge-base", *commit, "HEAD"})) return *base;
  return missingHistory("HEAD and '" + revision + "' have no commit in common",
                        "name a revision from which this branch started");
}

llvm::Error Repository::missingHistory(const std::string& problem, llvm::StringRef remedy) const {
  if (ask({"rev-parse", "--is-shallow-repository"}) == "true")
    remedy =
        "this clone is shallow, so fetch its history: `git fetch --unshallow origin "
        "'+refs/heads/*:refs/remotes/origin/*'`, `fetch-depth: 0` in actions/checkout, or "
        "`GIT_DEPTH: 0` on GitLab";
  return llvm::createStringError(problem + "; " + remedy);
}

llvm::Expected<std::vector<ChangedFile>> Repository::changesSince(const std::string& commit) const {
  auto fields = list({"-c", "diff.autoRefreshIndex=true", "diff", "--raw", "-z", "--no-abbrev",
                      "--no-renames", "--ignore-submodules=untracked", commit, "--"});
  if (!fields) return fields.takeError();
  std::vector<ChangedFile> changes;
  // Each change is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", then the path.
  for (size_t at = 0; at + 1 < fields->size(); at += 2) {
    const auto [mode, rest] = llvm::StringRef((*fields)[at]).drop_front().split(' ');
    changes.push_back(
        {(*fields)[at + 1], kindOf(mode), rest.split(' ').second.split(' ').first.str()});
  }
  return changes;
}

llvm::Expected<std::vector<std::string>> Repository::trackedFiles() const {
  return list({"ls-files", "-z", "--recurse-submodules"});
}

llvm::Expected<std::vector<std::string>> Repository::untrackedFiles() const {
  return list({"ls-files", "-z", "--others", "--exclude-standard"});
}

llvm::Expected<std::vector<std::string>> Repository::ignoredPaths() const {
  return list({"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
}

llvm::Expected<std::vector<std::string>> Repository::readBlobs(
    llvm::ArrayRef<std::string> ids) const {
  std::string request;
  for (const std::string& id : ids) request += id + "\n";
  auto output = git({"cat-file", "--batch=%(objectsize)"}, request);
  if (!output) return output.takeError();

  std::vector<std::string> blobs;
  llvm::StringRef rest = *output;
  for (const std::string& id : ids) {
    size_t size = 0;
    const auto [header, body] = rest.split('\n');
    if (header.getAsInteger(10, size) || size > body.size())
      return missingHistory("git lacks the object " + id, "get it with `git fetch`");
    blobs.push_back(body.take_front(size).str());
    rest = body.substr(size + 1);
  }
  return blobs;
}

llvm::Expected<std::string> Repository::git(llvm::ArrayRef<llvm::StringRef> arguments,
                                            llvm::StringRef input) const {
  const auto program = llvm::sys::findProgramByName("git");
  if (!program) return llvm::createStringError("git is not on PATH");
  Stream in;
  Stream out;
  Stream errors;
  for (const std::error_code error : {in.create(input), out.create(""), errors.create("")})
    if (error) return llvm::createStringError("cannot write a temporary file: " + error.message());

  std::vector<llvm::StringRef> command{"git", "--no-optional-locks", "-C", top_};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const std::array<std::optional<llvm::StringRef>, 3> streams{in.path, out.path, errors.path};
  std::string failure;
  if (llvm::sys::ExecuteAndWait(*program, command, std::nullopt, streams, 0, 0, &failure) == 0)
    return out.read();
  auto message = errors.read();
  if (!message) return message.takeError();
  return llvm::createStringError("git failed: " + llvm::StringRef(*message).trim() + failure);
}

std::optional<std::string> Repository::ask(llvm::ArrayRef<llvm::StringRef> arguments) const {
  const auto output = llvm::expectedToOptional(git(arguments));
  if (!output) return std::nullopt;
  return output->substr(0, output->find('\n'));
}

llvm::Expected<std::vector<std::string>> Repository::list(
    llvm::ArrayRef<llvm::StringRef> arguments) const {
  auto output = git(arguments);
  if (!output) return output.takeError();
  std::vector<std::string> fields;
  for (const llvm::StringRef field : llvm::split(*output, '\0'))
    if (!field.empty()) fields.push_back(field.str());
  return fields;
}

}  // namespace widthlint
