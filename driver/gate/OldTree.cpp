#include "driver/gate/OldTree.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "checks/config/Configuration.h"
#include "checks/config/TextFile.h"
#include "driver/gate/Affected.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// Replaces `from` wherever it is a whole path or the start of one.
std::string replaceFolder(StringRef text, StringRef from, StringRef to) {
  std::string result;
  for (size_t at = text.find(from); at != StringRef::npos; at = text.find(from)) {
    const StringRef rest = text.substr(at + from.size());
    const bool whole = rest.empty() || StringRef("/\"'\\ ").contains(rest.front());
    result.append(text.take_front(at)).append(whole ? to : from);
    text = rest;
  }
  return result.append(text);
}

}  // namespace

llvm::Expected<std::unique_ptr<OldTree>> OldTree::create(const Repository& repository,
                                                         const std::vector<std::string>& files,
                                                         const std::vector<ChangedFile>& changes,
                                                         const std::string& cacheFolder) {
  std::unique_ptr<OldTree> tree(new OldTree(repository.top()));
  if (auto error = tree->claimFolder(cacheFolder)) return error;
  if (auto error = tree->fill(repository, files, changes)) return error;
  return tree;
}

OldTree::~OldTree() {
  // What cannot be removed now is removed by the next run.
  if (!top_.empty()) std::ignore = fs::remove_directories(top_);
  if (lock_ >= 0) close(lock_);
}

llvm::Error OldTree::claimFolder(const std::string& cacheFolder) {
  llvm::SmallString<256> folder;
  if (!cacheFolder.empty() && !fs::create_directories(cacheFolder + "/revisions")) {
    const std::string usual =
        cacheFolder + "/revisions/" + llvm::utohexstr(llvm::xxh3_64bits(original_));
    lock_ = open((usual + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) == 0) {
      std::ignore = fs::remove_directories(usual);
      if (!fs::create_directory(usual, /*IgnoreExisting=*/false)) folder = usual;
    }
  }
  std::error_code error;
  if (folder.empty()) error = fs::createUniqueDirectory("widthlint-revision", folder);
  if (error) return llvm::createStringError("cannot make a temporary folder: " + error.message());
  top_ = realPath(std::string(folder));
  return llvm::Error::success();
}

llvm::Error OldTree::fill(const Repository& repository, const std::vector<std::string>& files,
                          const std::vector<ChangedFile>& changes) {
  std::set<std::string> changed;
  std::vector<const ChangedFile*> restored;
  std::vector<std::string> ids;
  for (const ChangedFile& change : changes) {
    if (change.before == ChangedFile::Kind::Submodule) continue;
    changed.insert(change.path);
    if (change.before == ChangedFile::Kind::Absent) continue;
    restored.push_back(&change);
    ids.push_back(change.blob);
  }
  auto blobs = repository.readBlobs(ids);
  if (!blobs) return blobs.takeError();
  for (const auto [change, content] : llvm::zip(restored, *blobs)) {
    if (change->before == ChangedFile::Kind::SymbolicLink)
      link(change->path, content);
    else if (auto error = write(change->path, content))
      return error;
  }
  for (const std::string& file : files)
    if (!changed.contains(file))
      if (auto error = mirror(file)) return error;

  auto ignored = repository.ignoredPaths();
  if (!ignored) return ignored.takeError();
  for (const StringRef path : *ignored)
    link(path.rtrim('/').str(), (original_ + "/" + path.rtrim('/')).str());
  makeFolder(".git");  // Marks the project's top.
  return llvm::Error::success();
}

/// Refuses to pass through a symbolic link, which could lead into the user's files.
bool OldTree::makeFolder(StringRef folder) {
  if (folder.empty() || folders_.contains(folder)) return true;
  if (!makeFolder(parent_path(folder)) ||
      fs::create_directory(top_ + "/" + folder, /*IgnoreExisting=*/false))
    return false;
  folders_.insert(folder.str());
  return true;
}

llvm::Error OldTree::write(const std::string& path, StringRef content) {
  const std::string full = top_ + "/" + path;
  if (!makeFolder(parent_path(path)))
    return llvm::createStringError("cannot make the folder of " + full);
  if (auto error = writeAtomically(full, content)) return inFile(full, std::move(error));
  return llvm::Error::success();
}

/// Sources are copied, since the analysis follows links back to the working tree.
llvm::Error OldTree::mirror(const std::string& path) {
  const std::string source = original_ + "/" + path;
  const std::string copy = top_ + "/" + path;
  std::error_code error;
  if (const auto target = std::filesystem::read_symlink(source, error); !error) {
    link(path, replaceFolder(target.string(), original_, top_));
    return llvm::Error::success();
  }
  const bool isRead =
      isSourceName(path) || filename(path) == kConfigurationName || filename(path) == ".gitignore";
  if (!isRead || !fs::is_regular_file(source) || !makeFolder(parent_path(path))) {
    link(path, source);
    return llvm::Error::success();
  }
  std::filesystem::copy_file(source, copy, std::filesystem::copy_options::skip_existing, error);
  // Precompiled preambles stay valid only while their files keep their times.
  if (!error)
    std::filesystem::last_write_time(copy, std::filesystem::last_write_time(source, error), error);
  return error ? llvm::createFileError(copy, error) : llvm::Error::success();
}

/// Does nothing where the old revision has something else in the way.
void OldTree::link(const std::string& path, const std::string& target) {
  if (makeFolder(parent_path(path))) std::ignore = fs::create_link(target, top_ + "/" + path);
}

llvm::Expected<ProjectOptions> OldTree::redirect(ProjectOptions options,
                                                 const std::set<std::string>& files) {
  const std::string root = options.root;
  options.root = redirectPath(root, root);
  makeFolder(StringRef(options.root).substr(top_.size() + 1));
  options.paths.clear();
  for (const std::string& file : files)
    if (fs::is_regular_file(top_ + "/" + file)) options.paths.push_back(top_ + "/" + file);
  for (std::string& flag : options.compilerFlags) flag = redirectFlag(flag, root);
  if (!options.configuration.empty()) {
    const std::string old = redirectPath(options.configuration, root);
    options.configuration = fs::exists(old) ? old : absolutePath(options.configuration, root);
  }
  if (!options.buildFolder.empty())
    if (auto error =
            redirectDatabase(absolutePath(options.buildFolder, root)).moveInto(options.buildFolder))
      return error;
  return options;
}

std::string OldTree::redirectPath(const std::string& path, const std::string& root) const {
  const std::string full = absolutePath(path, root);
  return full == original_ || isInside(full, original_) ? top_ + full.substr(original_.size())
                                                        : full;
}

std::string OldTree::redirectFlag(StringRef flag, const std::string& root) const {
  // A relative path that climbs may leave the repository, and the copy has no such neighbours.
  const size_t climb = flag.find("..");
  if (climb == StringRef::npos || flag.take_front(climb).contains('/') || flag.starts_with("-D"))
    return replaceFolder(flag, original_, top_);
  return flag.take_front(climb).str() + redirectPath(flag.substr(climb).str(), root);
}

llvm::Expected<std::string> OldTree::redirectDatabase(const std::string& buildFolder) {
  const std::string path =
      fs::is_directory(buildFolder) ? buildFolder + "/compile_commands.json" : buildFolder;
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer) return llvm::createFileError(path, buffer.getError());
  if (auto error = write(".git/compile_commands.json",
                         replaceFolder((*buffer)->getBuffer(), original_, top_)))
    return error;
  return top_ + "/.git";
}

}  // namespace widthlint
