#include "driver/git/Tracked.h"

#include <map>

#include "checks/config/SourceTree.h"
#include "driver/git/Git.h"

namespace widthlint {
namespace {

std::map<std::string, std::vector<std::string>>& filesByTop() {
  static std::map<std::string, std::vector<std::string>> files;
  return files;
}

/// Sorted, as git keeps them.
const std::vector<std::string>& filesOf(const std::string& top) {
  const auto [entry, isNew] = filesByTop().try_emplace(top);
  // Listing runs nothing of the repository's, so it may be another user's, as in a container.
  if (isNew && llvm::sys::fs::exists(top + "/.git"))
    entry->second =
        llvm::expectedToOptional(Git(top).list({"-c", "safe.directory=*", "ls-files", "-z"}))
            .value_or(std::vector<std::string>());
  return entry->second;
}

}  // namespace

bool isTracked(const std::string& top, llvm::StringRef path) {
  llvm::StringRef inside = path;
  if (!inside.consume_front(top) || !inside.consume_front("/") || inside == ".git") return false;
  if (SourceTree::current().adds(path)) return true;
  const std::vector<std::string>& files = filesOf(top);
  const std::string folder = inside.str() + "/";
  const auto first = std::ranges::lower_bound(files, folder);
  return std::ranges::binary_search(files, inside.str()) ||
         (first != files.end() && first->starts_with(folder));
}

void forgetTrackedFiles() { filesByTop().clear(); }

}  // namespace widthlint
