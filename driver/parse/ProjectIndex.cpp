#include "driver/parse/ProjectIndex.h"

#include <deque>

#include "checks/config/UnsavedFiles.h"
#include "driver/git/Tracked.h"
#include "driver/parse/PathNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;
namespace paths = llvm::sys::path;

/// Bounds the listing when the root is no project at all, such as a home folder.
constexpr size_t kMostEntries = 500'000;

bool holdsNoHeaders(StringRef folder, const std::string& root) {
  StringRef name = paths::filename(folder);
  const bool isHiddenOrInstalled =
      name.starts_with(".") || llvm::sys::fs::exists(folder + "/conda-meta");
  return (isHiddenOrInstalled && !isTracked(root, folder)) ||
         llvm::is_contained({"node_modules", "site-packages", "__pycache__"}, name);
}

bool isVendorFolder(StringRef name) {
  std::string lower = name.lower();
  return llvm::is_contained(
      {"third_party", "third-party", "thirdparty", "3rdparty", "3rd_party", "external", "externals",
       "extern", "dependencies", "deps", "_deps", "vendor", "vendored", "cutlass", "libtorch"},
      lower);
}

}  // namespace

bool isLikelyIncludeDir(StringRef folder, StringRef includer) {
  return isInside(includer, folder) || paths::filename(folder).starts_with("inc");
}

void ProjectIndex::list() const {
  files_.emplace();
  size_t entries = 0;
  for (std::deque<std::string> folders{root_}; !folders.empty() && entries < kMostEntries;
       folders.pop_front()) {
    std::error_code error;
    for (llvm::vfs::directory_iterator
             entry = sourceFileSystem()->dir_begin(folders.front(), error),
             end;
         !error && entry != end; entry.increment(error), ++entries) {
      if (entry->type() != llvm::sys::fs::file_type::directory_file)
        (*files_)[paths::filename(entry->path())].push_back(entry->path().str());
      else if (!holdsNoHeaders(entry->path(), root_))
        folders.push_back(entry->path().str());
    }
  }
  for (auto& named : *files_) llvm::sort(named.second);
}

const std::vector<std::string>& ProjectIndex::filesNamed(StringRef name) const {
  if (!files_) list();
  return (*files_)[name];
}

std::vector<std::string> ProjectIndex::allFiles() const {
  if (!files_) list();
  std::vector<std::string> all;
  for (const auto& named : *files_) llvm::append_range(all, named.second);
  return all;
}

std::optional<std::string> ProjectIndex::resolve(StringRef spelling, StringRef includer) const {
  std::string suffix = joinPath("/", spelling.ltrim("./"));
  std::optional<std::string> best;
  std::tuple<unsigned, bool, bool, int> bestRank;
  for (StringRef path : filesNamed(paths::filename(suffix))) {
    StringRef folder = path;
    if (!folder.consume_back(suffix) || path == includer) continue;
    std::tuple rank(sharedSteps(folder, includer), !isVendored(path, root_, includer),
                    isLikelyIncludeDir(folder, includer), -static_cast<int>(folder.count('/')));
    if (!best || rank > bestRank) std::tie(best, bestRank) = std::tuple(path.str(), rank);
  }
  return best;
}

bool isVendored(StringRef path, StringRef root, StringRef user) {
  for (StringRef folder = paths::parent_path(path);
       folder.size() > root.size() && !isInside(user, folder); folder = paths::parent_path(folder))
    if (isVendorFolder(paths::filename(folder))) return true;
  return false;
}

}  // namespace widthlint
