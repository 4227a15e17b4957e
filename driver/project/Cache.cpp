#include "driver/project/Cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "checks/config/TextFile.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/parse/Digest.h"
#include "driver/parse/PathNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

// An entry is fields with a NUL byte between them: the checksum of the rest, and those of `Field`.
// A file's `CodeLines` are kept beside the entries, under a digest of its bytes.

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;

/// The version of the layout. Only files under this folder are ever deleted.
constexpr llvm::StringLiteral kSubfolder = "/cache-v1";

/// Entries for one key, whose headers differ: a gate reads two revisions, and the disk is a third.
constexpr unsigned kVariants = 3;

/// The lists have one item on each line. An input is a file's state, a blank and its path.
enum Field : uint8_t { DigestOfFingerprint, SearchedNames, Inputs, Result };
constexpr size_t kFields = 4;

std::unique_ptr<llvm::MemoryBuffer> load(llvm::vfs::FileSystem& files, const llvm::Twine& path) {
  // Not mapped: another process may truncate the file.
  auto buffer = files.getBufferForFile(path, /*FileSize=*/-1,
                                       /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  return buffer ? std::move(*buffer) : nullptr;
}

/// Nothing if the file is absent or damaged. Its checksum covers `name` too.
std::optional<std::string> loadChecked(const std::string& path, llvm::StringRef name) {
  const auto buffer = load(*llvm::vfs::getRealFileSystem(), path);
  if (!buffer) return std::nullopt;
  const auto [checksum, body] = buffer->getBuffer().split('\0');
  if (checksum == digestOf({name, body})) return body.str();
  std::ignore = fs::remove(path);
  return std::nullopt;
}

llvm::Error storeChecked(const std::string& path, llvm::StringRef name, llvm::StringRef body) {
  return writeAtomically(path, llvm::join_items('\0', digestOf({name, body}), body));
}

std::vector<std::string> linesOf(llvm::StringRef list) {
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(list, '\n'))
    if (!line.empty()) lines.push_back(line.str());
  return lines;
}

}  // namespace

Cache::Cache(std::string folder) : folder_(std::move(folder)), program_(programIdentity()) {}

std::optional<std::string> defaultCacheFolder() {
  llvm::SmallString<256> folder(llvm::sys::Process::GetEnv("WIDTHLINT_CACHE_DIR").value_or(""));
  if (folder.empty()) {
    if (!llvm::sys::path::cache_directory(folder)) return std::nullopt;
    llvm::sys::path::append(folder, "widthlint");
  }
  if (fs::make_absolute(folder)) return std::nullopt;
  return std::string(folder);
}

std::optional<std::string> defaultPreambleFolder() {
  const std::optional<std::string> folder = defaultCacheFolder();
  if (!folder) return std::nullopt;
  const std::optional<Cache> cache = llvm::expectedToOptional(Cache::open(*folder));
  return cache ? std::optional(cache->preambleFolder()) : std::nullopt;
}

llvm::Expected<Cache> Cache::open(const std::string& folder) {
  Cache cache((folder + kSubfolder).str());
  for (const char* part : {"/results", "/lines"})
    if (const std::error_code error = fs::create_directories(cache.folder_ + part))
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

const std::optional<CodeLines>& Cache::codeOf(llvm::StringRef path) {
  const auto [entry, isNew] = codes_.try_emplace(path);
  if (!isNew || !isSourceFile(path)) return entry->second;
  const auto buffer = load(*sourceFileSystem(), path);
  if (!buffer || buffer->getBufferSize() > size_t{kMostSourceMebibytes} << 20) return entry->second;
  // The file may have changed since its state was taken.
  const std::string state = digestOf(buffer->getBuffer());
  if (states_.try_emplace(path, state).first->second != state) return entry->second;
  entry->second = storedCodeOf(path, state);
  if (!entry->second) entry->second = CodeLines::of(path, buffer->getBuffer());
  return entry->second;
}

std::string Cache::pathOfCode(llvm::StringRef path, llvm::StringRef state) const {
  return folder_ + "/lines/" + digestOf({program_, llvm::sys::path::extension(path), state});
}

std::optional<CodeLines> Cache::storedCodeOf(llvm::StringRef path, llvm::StringRef state) const {
  const std::optional<std::string> stored = loadChecked(pathOfCode(path, state), state);
  return stored ? std::optional(CodeLines::decode(*stored)) : std::nullopt;
}

std::string Cache::keyFor(const std::string& source, llvm::StringRef context) {
  const std::optional<CodeLines>& code = codeOf(source);
  return digestOf({program_, source, code ? code->digest : stateOf(source), context});
}

std::string Cache::pathOf(const std::string& key, unsigned variant) const {
  return folder_ + "/results/" + key + "-" + std::to_string(variant);
}

std::optional<Cache::Hit> Cache::match(llvm::ArrayRef<llvm::StringRef> fields) {
  Hit hit;
  std::vector<llvm::StringRef> paths;
  for (const llvm::StringRef input : llvm::split(fields[Inputs], '\n')) {
    const auto [state, path] = input.split(' ');
    if (path.empty()) continue;
    paths.push_back(path);
    if (stateOf(path) == state) continue;
    std::optional<CodeLines> before = storedCodeOf(path, state);
    if (!before) return std::nullopt;
    const std::optional<CodeLines>& now = codeOf(path);
    if (!now || now->digest != before->digest) return std::nullopt;
    hit.moved.add(path.str(), std::move(*before), *now);
  }
  hit.result = fields[Result];
  if (!hit.moved.empty())
    hit.dependencies = {.read = {paths.begin(), paths.end()},
                        .searched = linesOf(fields[SearchedNames])};
  return hit;
}

std::optional<Cache::Hit> Cache::find(const std::string& key, Fingerprint fingerprint) {
  std::optional<Hit> moved;
  for (unsigned variant = 0; variant < kVariants; ++variant) {
    const std::string path = pathOf(key, variant);
    const std::optional<std::string> body = loadChecked(path, key);
    if (!body) continue;
    llvm::SmallVector<llvm::StringRef, kFields> fields;
    llvm::StringRef(*body).split(fields, '\0', /*MaxSplit=*/kFields - 1);
    // First, since it finds the toolchain, whose headers may only then be read.
    if (fields.size() != kFields ||
        fields[DigestOfFingerprint] != digestOf({fingerprint(linesOf(fields[SearchedNames]))}))
      continue;
    std::optional<Hit> hit = match(fields);
    if (hit && hit->moved.empty()) {
      utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
      return hit;
    }
    if (!moved) moved = std::move(hit);
  }
  return moved;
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

llvm::Error Cache::storeCodeLines(llvm::StringRef path) {
  if (!storedCodes_.insert(path).second) return llvm::Error::success();
  const std::string state = stateOf(path).str();
  const std::string file = pathOfCode(path, state);
  if (fs::exists(file)) return llvm::Error::success();
  const std::optional<CodeLines>& code = codeOf(path);
  return code ? storeChecked(file, state, code->encode()) : llvm::Error::success();
}

llvm::Error Cache::store(const std::string& key, const Dependencies& dependencies,
                         Fingerprint fingerprint, llvm::StringRef result,
                         std::optional<llvm::StringRef> projectTop) {
  std::vector<std::string> all = dependencies.read;
  llvm::append_range(all, dependencies.missed);
  const size_t unhashed = all.size();
  // PyTorch has thousands of headers, and reading them would take most of the time after an edit.
  for (const auto& [path, digest] : dependencies.precompiled) {
    states_[path] = digest;
    all.push_back(path);
  }
  const std::string setup = digestOf({fingerprint(dependencies.searched)});
  std::string inputs;
  for (const std::string& path : all) inputs += (stateOf(path) + " " + path + "\n").str();
  // The analysis may have seen other bytes than those just hashed.
  if (llvm::any_of(llvm::ArrayRef(all).take_front(unhashed), [&](const std::string& path) {
        return llvm::is_contained(path, '\n') || changedDuringRun(path);
      }))
    return llvm::Error::success();
  for (const std::string& path : dependencies.read)
    if (projectTop && isInside(path, *projectTop))
      if (llvm::Error error = storeCodeLines(path)) return error;
  return storeChecked(
      leastRecentlyUsed(key), key,
      llvm::join_items('\0', setup, llvm::join(dependencies.searched, "\n"), inputs, result));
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
