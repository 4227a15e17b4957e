#pragma once

// Keeps results between runs, so that a run after an edit analyzes only the files that it affects.

#include <chrono>

#include "driver/parse/FileAnalyzer.h"
#include "driver/project/CodeLines.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {

/// $WIDTHLINT_CACHE_DIR, or a folder in the user's cache; absolute.
std::optional<std::string> defaultCacheFolder();

/// The `ParseOptions::preambleFolder` of the default cache, if that can be opened.
std::optional<std::string> defaultPreambleFolder();

/// Results by content. An entry counts only while every file that it depends on has the same code,
/// or is still missing. Entries are checksummed and renamed into place, so damage, an interrupted
/// run or a second run at once can only cause a miss.
class Cache {
 public:
  /// What else a result depends on, given the file names that its analysis searched for.
  using Fingerprint = llvm::function_ref<std::string(const std::vector<std::string>& searched)>;

  static llvm::Expected<Cache> open(const std::string& folder);

  /// Others may keep files under this folder. They count towards the size, and may be deleted.
  const std::string& folder() const { return folder_; }
  std::string preambleFolder() const { return folder_ + "/preambles"; }

  /// `context` holds whatever selects a result besides the source file's name and code.
  std::string keyFor(const std::string& source, llvm::StringRef context);
  /// A digest of the file's bytes, or a word that says why there is none.
  llvm::StringRef stateOf(llvm::StringRef path);

  struct Hit {
    std::string result;
    /// Unless it is empty, comments have changed. The result must be moved, and stored again.
    MovedCode moved;
    Dependencies dependencies;  ///< Given only then.
  };
  std::optional<Hit> find(const std::string& key, Fingerprint fingerprint);
  /// Edits to comments will be followed in the files under `projectTop`.
  llvm::Error store(const std::string& key, const Dependencies& dependencies,
                    Fingerprint fingerprint, llvm::StringRef result,
                    std::optional<llvm::StringRef> projectTop);

  /// Deletes the least recently used files until the rest fit.
  void shrinkTo(uint64_t bytes) const;

 private:
  explicit Cache(std::string folder);

  std::string pathOf(const std::string& key, unsigned variant) const;
  std::string leastRecentlyUsed(const std::string& key) const;
  const std::optional<CodeLines>& codeOf(llvm::StringRef path);
  std::string pathOfCode(llvm::StringRef path, llvm::StringRef state) const;
  std::optional<CodeLines> storedCodeOf(llvm::StringRef path, llvm::StringRef state) const;
  std::optional<Hit> match(llvm::ArrayRef<llvm::StringRef> fields);
  llvm::Error storeCodeLines(llvm::StringRef path);
  bool changedDuringRun(const std::string& path) const;

  std::string folder_;
  std::string program_;
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  llvm::StringMap<std::string> states_;
  llvm::StringMap<std::optional<CodeLines>> codes_;
  llvm::StringSet<> storedCodes_;
};

}  // namespace widthlint
