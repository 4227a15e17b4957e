#include "driver/project/Cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "checks/config/TextFile.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/parse/Digest.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

// An entry is five fields with a NUL byte between them: the checksum of the rest, the state of the
// dependencies, their paths and the searched names (one a line), and the result.

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;

/// The version of the layout. Only files under this folder are ever deleted.
constexpr llvm::StringLiteral kSubfolder = "/cache-v1";

/// Entries for one key, whose headers differ: a gate reads two revisions, and the disk is a third.
constexpr unsigned kVariants = 3;

std::unique_ptr<llvm::MemoryBuffer> load(llvm::vfs::FileSystem& files, const llvm::Twine& path) {
  // Not mapped: another process may truncate the file.
  auto buffer = files.getBufferForFile(path, /*FileSize=*/-1,
                                       /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  return buffer ? std::move(*buffer) : nullptr;
}

}  // namespace

Cache::Cache(std::string folder) : folder_(std::move(folder)), program_(programIdentity()) {}

std::string defaultCacheFolder() {
  llvm::SmallString<256> folder(llvm::sys::Process::GetEnv("WIDTHLINT_CACHE_DIR").value_or(""));
  if (folder.empty()) {
    if (!llvm::sys::path::cache_directory(folder)) return "";
    llvm::sys::path::append(folder, "widthlint");
  }
  return llvm::sys::fs::make_absolute(folder) ? "" : std::string(folder);
}

llvm::Expected<Cache> Cache::open(const std::string& folder) {
  Cache cache((folder + kSubfolder).str());
  if (const std::error_code error = fs::create_directories(cache.folder_ + "/results"))
    return llvm::errorCodeToError(error);
  return cache;
}

llvm::StringRef Cache::stateOf(llvm::StringRef path) {
  const auto [entry, isNew] = states_.try_emplace(path);
  if (!isNew) return entry->second;
  const llvm::ErrorOr<llvm::vfs::Status> status = sourceFileSystem()->status(path);
  if (!status) return entry->second = "missing";
  const auto buffer = status->isRegularFile() ? load(*sourceFileSystem(), path) : nullptr;
  return entry->second = buffer ? digestOf(buffer->getBuffer()) : "unreadable";
}

std::string Cache::stateOfAll(llvm::StringRef paths, llvm::StringRef searched,
                              Fingerprint fingerprint) {
  std::vector<std::string> names;
  for (const llvm::StringRef name : llvm::split(searched, '\n'))
    if (!name.empty()) names.push_back(name.str());
  // First, since it finds the toolchain, whose headers may only then be read.
  std::string states = fingerprint(names);
  for (const llvm::StringRef path : llvm::split(paths, '\n')) states += stateOf(path);
  return digestOf({states});
}

std::string Cache::keyFor(const std::string& source, llvm::StringRef context) {
  return digestOf({program_, source, stateOf(source), context});
}

std::string Cache::pathOf(const std::string& key, unsigned variant) const {
  return folder_ + "/results/" + key + "-" + std::to_string(variant);
}

std::optional<std::string> Cache::find(const std::string& key, Fingerprint fingerprint) {
  for (unsigned variant = 0; variant < kVariants; ++variant) {
    const std::string path = pathOf(key, variant);
    const auto buffer = load(*llvm::vfs::getRealFileSystem(), path);
    if (!buffer) continue;
    const auto [checksum, body] = buffer->getBuffer().split('\0');
    llvm::SmallVector<llvm::StringRef, 4> fields;
    body.split(fields, '\0', /*MaxSplit=*/3);
    if (fields.size() != 4 || checksum != digestOf({key, body})) {
      std::ignore = fs::remove(path);
    } else if (fields[0] == stateOfAll(fields[1], fields[2], fingerprint)) {
      utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
      return fields[3].str();
    }
  }
  return std::nullopt;
}

std::string Cache::leastRecentlyUsed(const std::string& key) const {
  std::vector<std::pair<llvm::sys::TimePoint<>, std::string>> variants;
  for (unsigned variant = 0; variant < kVariants; ++variant) {
    fs::file_status status;
    if (fs::status(pathOf(key, variant), status)) return pathOf(key, variant);
    variants.emplace_back(status.getLastModificationTime(), pathOf(key, variant));
  }
  return std::ranges::min(variants).second;
}

bool Cache::changedDuringRun(const std::string& path) const {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) return false;
  const auto changed = std::chrono::system_clock::from_time_t(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return start_ <= changed && changed <= std::chrono::system_clock::now();
}

llvm::Error Cache::store(const std::string& key, const Dependencies& dependencies,
                         Fingerprint fingerprint, llvm::StringRef result) {
  std::vector<std::string> all = dependencies.read;
  llvm::append_range(all, dependencies.missed);
  const size_t unhashed = all.size();
  // PyTorch has thousands of headers, and reading them would take most of the time after an edit.
  for (const auto& [path, digest] : dependencies.precompiled) {
    states_[path] = digest;
    all.push_back(path);
  }
  const std::string paths = llvm::join(all, "\n");
  const std::string searched = llvm::join(dependencies.searched, "\n");
  const std::string state = stateOfAll(paths, searched, fingerprint);
  // The analysis may have seen other bytes than those just hashed.
  if (llvm::any_of(llvm::ArrayRef(all).take_front(unhashed), [&](const std::string& path) {
        return llvm::is_contained(path, '\n') || changedDuringRun(path);
      }))
    return llvm::Error::success();
  const std::string body = llvm::join_items('\0', state, paths, searched, result);
  return writeAtomically(leastRecentlyUsed(key),
                         llvm::join_items('\0', digestOf({key, body}), body));
}

void Cache::shrinkTo(uint64_t bytes) const {
  struct Entry {
    llvm::sys::TimePoint<> used;
    uint64_t size;
    std::string path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder_, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    const auto status = entry->status();
    if (status && fs::is_regular_file(*status))
      entries.push_back({status->getLastModificationTime(), status->getSize(), entry->path()});
  }
  std::ranges::sort(entries, std::greater{}, &Entry::used);
  for (const Entry& entry : entries) {
    if (entry.size <= bytes)
      bytes -= entry.size;
    else
      std::ignore = fs::remove(entry.path);
  }
}

}  // namespace widthlint
