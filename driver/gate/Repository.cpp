#include "driver/gate/Repository.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {
namespace {

using llvm::StringRef;

TreeEntry::Kind kindOf(StringRef mode) {
  if (mode == "120000") return TreeEntry::Kind::Link;
  return mode == "160000" ? TreeEntry::Kind::Submodule : TreeEntry::Kind::File;
}

/// "WORD WORD ...\tPATH".
std::pair<llvm::SmallVector<StringRef, 4>, std::string> splitRecord(StringRef record) {
  const auto [head, path] = record.split('\t');
  llvm::SmallVector<StringRef, 4> words;
  head.split(words, ' ');
  words.resize(4);
  return {words, path.str()};
}

}  // namespace

llvm::Expected<Repository> Repository::open(const std::string& folder, llvm::StringRef user) {
  auto top = Git(folder).run({"rev-parse", "--show-toplevel"});
  if (!top)
    return llvm::createStringError(user +
                                   " needs a git working tree: " + toString(top.takeError()));
  return Repository(StringRef(*top).rtrim('\n').str());
}

llvm::Expected<std::string> Repository::commitOf(const std::string& revision) const {
  if (auto commit = git_.ask({"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"}))
    return *commit;
  return missingHistory("git does not know the revision '" + revision + "'",
                        "check its spelling, or get it with `git fetch`");
}

llvm::Expected<std::string> Repository::branchPoint(const std::string& revision,
                                                    const std::string& tip) const {
  auto commit = commitOf(revision);
  if (!commit && revision == "HEAD" && git_.ask({"symbolic-ref", "HEAD"})) {
    llvm::consumeError(commit.takeError());
    auto tree = git_.run({"hash-object", "-t", "tree", "--stdin"});
    if (!tree) return tree;
    return StringRef(*tree).rtrim('\n').str();
  }
  if (!commit) return commit;
  auto end = commitOf(tip);
  if (!end) return end;
  if (auto base = git_.ask({"merge-base", *commit, *end})) return *base;
  return missingHistory(tip + " and '" + revision + "' have no commit in common",
                        "name a revision from which this branch started");
}

llvm::Error Repository::missingHistory(const std::string& problem, StringRef remedy) const {
  if (git_.ask({"rev-parse", "--is-shallow-repository"}) == "true")
    remedy =
        "this clone is shallow, so fetch its history: `git fetch --unshallow origin "
        "'+refs/heads/*:refs/remotes/origin/*'`, `fetch-depth: 0` in actions/checkout, or "
        "`GIT_DEPTH: 0` on GitLab";
  return llvm::createStringError(problem + "; " + remedy);
}

llvm::Expected<Listing> Repository::listingOf(const std::string& commit) const {
  auto records = git_.list({"ls-tree", "-r", "-z", commit});
  if (!records) return records.takeError();
  Listing listing;
  for (const std::string& record : *records) {
    const auto [words, path] = splitRecord(record);  // Mode, type, id.
    listing[path] = {kindOf(words[0]), words[2].str()};
  }
  return listing;
}

llvm::Expected<Index> Repository::readIndex() const {
  Index index;
  auto records = git_.list({"ls-files", "-z", "--stage", "-v"});
  if (!records) return records.takeError();
  for (const std::string& record : *records) {
    const auto [words, path] = splitRecord(record);  // Tag, mode, id, stage.
    index.staged[path] = {kindOf(words[1]), words[2].str()};
    if (words[0] == "H") continue;
    // Git was told not to look at it, or it has a conflict.
    llvm::sys::fs::file_status status;
    const bool isLeftOut = words[0].equals_insensitive("S") &&
                           llvm::sys::fs::status(top_ + "/" + path, status, /*follow=*/false);
    (isLeftOut ? index.notOnDisk : index.edited).insert(path);
  }
  auto edited = git_.list({"-c", "diff.autoRefreshIndex=true", "diff", "--name-only", "-z",
                           "--no-renames", "--ignore-submodules=untracked", "--"});
  if (!edited) return edited.takeError();
  index.edited.insert(edited->begin(), edited->end());
  if (auto error =
          git_.list({"ls-files", "-z", "--others", "--exclude-standard"}).moveInto(index.untracked))
    return error;
  return index;
}

llvm::Expected<std::vector<std::string>> Repository::stagedPaths() const {
  return git_.list({"diff", "--cached", "--name-only", "-z", "--no-renames", "--"});
}

llvm::Expected<std::map<std::string, std::string>> Repository::readBlobs(
    const std::set<std::string>& ids) const {
  std::map<std::string, std::string> blobs;
  if (ids.empty()) return blobs;
  auto output = git_.run({"cat-file", "--batch=%(objectsize)"}, llvm::join(ids, "\n") + "\n");
  if (!output) return output.takeError();
  StringRef rest = *output;
  for (const std::string& id : ids) {
    size_t size = 0;
    const auto [header, body] = rest.split('\n');
    if (header.getAsInteger(10, size) || size > body.size())
      return missingHistory("git lacks the object " + id, "get it with `git fetch`");
    blobs[id] = body.take_front(size).str();
    rest = body.substr(size + 1);
  }
  return blobs;
}

}  // namespace widthlint
