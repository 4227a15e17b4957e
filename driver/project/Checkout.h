#pragma once

#include <map>
#include <optional>

#include "checks/config/IgnoreRules.h"

namespace widthlint {

/// Git's view of the file system. All paths are absolute.
class Checkouts {
 public:
  /// The top of the checkout that holds `folder`, unless it ignores the folder and
  /// tracks nothing in it.
  const std::optional<std::string>& topOf(const std::string& folder);

  /// Whether the checkout that holds `folder` tracks a file at or under `path`.
  bool tracks(const std::string& folder, llvm::StringRef path);

  /// Whether a pattern matches the path itself. Outside a checkout, the .gitignore files from
  /// `fallbackTop` down are still honoured.
  bool isIgnored(const std::string& path, bool isFolder, const std::string& fallbackTop);

 private:
  bool isIgnoredBelow(const std::string& top, llvm::StringRef path, bool isFolder);
  const IgnoreRules& rulesOf(const std::string& folder);

  std::map<std::string, std::optional<std::string>> tops_;
  std::map<std::string, IgnoreRules> rules_;
};

bool isCheckout(const std::string& folder);

}  // namespace widthlint
