#pragma once

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// Patterns in .gitignore syntax. Paths are relative to the folder that the patterns belong to.
class IgnoreRules {
 public:
  void add(llvm::StringRef line);

  /// What the last pattern that matches the path itself says, if any does.
  std::optional<bool> verdict(llvm::StringRef path, bool isFolder) const;

  /// Whether the file, or any folder on the way to it, is ignored.
  bool ignoresFile(llvm::StringRef path) const;

 private:
  struct Rule {
    std::vector<std::string> parts;
    bool negated = false;
    bool foldersOnly = false;
  };
  std::vector<Rule> rules_;
};

}  // namespace widthlint
