#include "checks/config/SourceTree.h"

#include <filesystem>

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;
using llvm::StringRef;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// As in Linux. It ends a cycle of links.
constexpr unsigned kMostLinks = 40;

llvm::IntrusiveRefCntPtr<SourceTree>& treeInUse() {
  static auto tree = llvm::makeIntrusiveRefCnt<SourceTree>();
  return tree;
}

std::string child(StringRef folder, StringRef name) {
  return (folder.rtrim('/') + "/" + name).str();
}

std::error_code missing() { return std::make_error_code(std::errc::no_such_file_or_directory); }

vfs::Status madeUpStatus(StringRef name, StringRef real, fs::file_type type, uint64_t size) {
  return {name, {1, llvm::xxh3_64bits(real)}, {}, 0, 0, size, type, fs::all_read};
}

class FileInMemory : public vfs::File {
 public:
  FileInMemory(vfs::Status status, StringRef bytes) : status_(std::move(status)), bytes_(bytes) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(bytes_, name);
  }
  std::error_code close() override { return {}; }

 private:
  vfs::Status status_;
  std::string bytes_;
};

class Listing : public vfs::detail::DirIterImpl {
 public:
  explicit Listing(std::vector<vfs::directory_entry> entries) : rest_(std::move(entries)) {
    advance();
  }
  std::error_code increment() override {
    advance();
    return {};
  }

 private:
  void advance() { CurrentEntry = next_ < rest_.size() ? rest_[next_++] : vfs::directory_entry(); }

  std::vector<vfs::directory_entry> rest_;
  size_t next_ = 0;
};

}  // namespace

std::unique_ptr<vfs::File> fileInMemory(vfs::Status status, StringRef bytes) {
  return std::make_unique<FileInMemory>(std::move(status), bytes);
}

SourceTree::Use::Use(llvm::IntrusiveRefCntPtr<SourceTree> tree)
    : outer_(std::exchange(treeInUse(), std::move(tree))) {}
SourceTree::Use::~Use() { treeInUse() = outer_; }
SourceTree& SourceTree::current() { return *treeInUse(); }

const std::optional<std::string>& SourceTree::Entry::content() const {
  if (load) bytes = std::exchange(load, nullptr)();
  return bytes;
}

void SourceTree::set(const std::string& path, Kind kind, Loader load) {
  entries_.insert_or_assign(path, Entry{kind, std::move(load)});
  if (kind == Kind::Absent) return;
  for (StringRef folder = parent_path(path); !folder.empty() && !folders_.contains(folder);
       folder = parent_path(folder)) {
    llvm::SmallString<256> real;
    folders_[folder.str()] =
        !fs::real_path(folder, real) && real == folder && fs::is_directory(real);
  }
}

bool SourceTree::adds(StringRef path) const {
  const auto entry = entries_.find(path);
  return folders_.contains(path) || (entry != entries_.end() && entry->second.kind != Kind::Absent);
}

std::optional<std::string> SourceTree::step(const std::string& folder, StringRef name,
                                            unsigned links) const {
  if (name.empty() || name == ".") return folder;
  if (name == "..") return folder == "/" ? folder : parent_path(folder).str();
  std::string path = child(folder, name);
  if (folders_.contains(path)) return path;
  const auto follow = [&](const std::string& target) {
    return resolve(target.starts_with('/') ? target : child(folder, target), links + 1);
  };
  if (const auto found = entries_.find(path); found != entries_.end()) {
    const Entry& entry = found->second;
    if (entry.kind == Kind::File) return path;
    return entry.kind == Kind::Link && entry.content() ? follow(*entry.content()) : std::nullopt;
  }
  if (const auto own = folders_.find(folder);
      own != folders_.end() ? !own->second : entries_.contains(folder))
    return std::nullopt;
  fs::file_status status;
  if (fs::status(path, status, /*follow=*/false)) return std::nullopt;
  if (!fs::is_symlink_file(status)) return path;
  std::error_code error;
  const std::string target = std::filesystem::read_symlink(path, error);
  return error ? std::nullopt : follow(target);
}

std::optional<std::string> SourceTree::resolve(StringRef path, unsigned links) const {
  if (links > kMostLinks) return std::nullopt;
  llvm::SmallString<256> full(path);
  if (!path.starts_with('/') && fs::make_absolute(full)) return std::nullopt;
  const auto [folder, name] = full.str().rsplit('/');
  if (folder.empty()) return step("/", name, links);
  auto known = realFolders_.find(folder);
  if (known == realFolders_.end()) {
    const std::optional<std::string> real = resolve(folder, links);
    if (!real) return std::nullopt;
    known = realFolders_.try_emplace(folder, *real).first;
  }
  return step(std::string(known->second), name, links);
}

llvm::ErrorOr<vfs::Status> SourceTree::status(const llvm::Twine& path) {
  if (isPlainDisk()) return ProxyFileSystem::status(path);
  const std::string name = path.str();
  const std::optional<std::string> real = resolve(name);
  if (!real) return missing();
  if (const auto folder = folders_.find(*real); folder != folders_.end()) {
    if (!folder->second) return madeUpStatus(name, *real, fs::file_type::directory_file, 0);
  } else if (const auto entry = entries_.find(*real); entry != entries_.end()) {
    const std::optional<std::string>& bytes = entry->second.content();
    return madeUpStatus(name, *real, fs::file_type::regular_file, bytes ? bytes->size() : 0);
  }
  const llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(*real);
  return found ? vfs::Status::copyWithNewName(*found, name) : found;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> SourceTree::openFileForRead(const llvm::Twine& path) {
  if (isPlainDisk()) return ProxyFileSystem::openFileForRead(path);
  const std::optional<std::string> real = resolve(path.str());
  if (!real) return missing();
  if (folders_.contains(*real)) return std::make_error_code(std::errc::is_a_directory);
  const auto entry = entries_.find(*real);
  if (entry == entries_.end())
    return vfs::File::getWithPath(ProxyFileSystem::openFileForRead(*real), path);
  const std::optional<std::string>& bytes = entry->second.content();
  if (!bytes) return std::make_error_code(std::errc::io_error);
  return fileInMemory(*status(path), *bytes);
}

vfs::directory_iterator SourceTree::dir_begin(const llvm::Twine& path, std::error_code& error) {
  if (isPlainDisk()) return ProxyFileSystem::dir_begin(path, error);
  const std::string name = path.str();
  const std::optional<std::string> real = resolve(name);
  if (!real) {
    error = missing();
    return {};
  }
  std::map<std::string, fs::file_type> types;
  if (const auto own = folders_.find(*real); own == folders_.end() || own->second)
    for (vfs::directory_iterator entry = ProxyFileSystem::dir_begin(*real, error), end;
         !error && entry != end; entry.increment(error))
      types[filename(entry->path()).str()] = entry->type();
  const std::string prefix = child(*real, "");
  const auto forEachChild = [&](const auto& byPath, const auto& visit) {
    for (auto at = byPath.upper_bound(prefix); at != byPath.end() && at->first.starts_with(prefix);
         ++at)
      if (at->first.find('/', prefix.size()) == std::string::npos)
        visit(at->first.substr(prefix.size()), at->second);
  };
  forEachChild(entries_, [&](const std::string& own, const Entry& entry) {
    if (entry.kind == Kind::Absent)
      types.erase(own);
    else
      types[own] =
          entry.kind == Kind::File ? fs::file_type::regular_file : fs::file_type::symlink_file;
  });
  forEachChild(folders_,
               [&](const std::string& own, bool) { types[own] = fs::file_type::directory_file; });
  std::vector<vfs::directory_entry> entries;
  entries.reserve(types.size());
  for (const auto& [own, type] : types) entries.emplace_back(child(name, own), type);
  return {std::make_shared<Listing>(std::move(entries))};
}

}  // namespace widthlint
