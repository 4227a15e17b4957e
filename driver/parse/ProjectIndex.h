#pragma once

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringMap.h"

namespace widthlint {

/// The project's files by name, which stands in for the include folders that a build would give.
class ProjectIndex {
 public:
  explicit ProjectIndex(std::string root) : root_(std::move(root)) {}

  const std::string& root() const { return root_; }

  /// Absolute paths, sorted. The first call lists the project.
  const std::vector<std::string>& filesNamed(llvm::StringRef name) const;

  std::vector<std::string> allFiles() const;

  /// The file that `#include "spelling"` most likely means in `includer`.
  std::optional<std::string> resolve(llvm::StringRef spelling, llvm::StringRef includer) const;

 private:
  void list() const;

  std::string root_;
  mutable std::optional<llvm::StringMap<std::vector<std::string>>> files_;
};

/// Whether `path` is in a copy of another project below `root`, and `user` is not in that copy.
bool isVendored(llvm::StringRef path, llvm::StringRef root, llvm::StringRef user);

/// Whether a build would plausibly put `folder` on the include path of `includer`.
bool isLikelyIncludeDir(llvm::StringRef folder, llvm::StringRef includer);

}  // namespace widthlint
