#pragma once

#include <chrono>

#include "driver/parse/FileAnalyzer.h"
#include "llvm/ADT/StringMap.h"

namespace widthlint {

/// $WIDTHLINT_CACHE_DIR, or a folder in the user's cache; absolute, or empty if there is neither.
std::string defaultCacheFolder();

/// Results by content. An entry counts only while every file that it depends on has the same bytes,
/// or is still missing. Entries are checksummed and renamed into place, so damage, an interrupted
/// run or a second run at once can only cause a miss.
class Cache {
 public:
  /// What else a result depends on, given the file names that its analysis searched for.
  using Fingerprint = llvm::function_ref<std::string(const std::vector<std::string>& searched)>;

  static llvm::Expected<Cache> open(const std::string& folder);

  /// Others may keep files under this folder. They count towards the size, and may be deleted.
  const std::string& folder() const { return folder_; }

  /// `context` holds whatever selects a result besides the source file's name and content.
  std::string keyFor(const std::string& source, llvm::StringRef context);

  std::optional<std::string> find(const std::string& key, Fingerprint fingerprint);
  llvm::Error store(const std::string& key, const Dependencies& dependencies,
                    Fingerprint fingerprint, llvm::StringRef result);

  /// Deletes the least recently used files until the rest fit.
  void shrinkTo(uint64_t bytes) const;

 private:
  explicit Cache(std::string folder);

  std::string pathOf(const std::string& key, unsigned variant) const;
  std::string leastRecentlyUsed(const std::string& key) const;
  llvm::StringRef stateOf(llvm::StringRef path);
  std::string stateOfAll(llvm::StringRef paths, llvm::StringRef searched, Fingerprint fingerprint);
  bool changedDuringRun(const std::string& path) const;

  std::string folder_;
  std::string program_;
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  llvm::StringMap<std::string> states_;
};

}  // namespace widthlint
